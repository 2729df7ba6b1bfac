import { createReplacer, createScanner, redactContents, restoreContent, type Content } from '@blotter/pii';
import { ACTIONS } from '@blotter/policy';
import fc from 'fast-check';
import { redactText } from '../../test/redact';

const PIECES = [
  'Ana Ruiz',
  'ana@example.com',
  'bo@example.com',
  'password: a"b\\9',
  '219-09-9999',
  '\n',
  '\t',
  '"',
  '\\',
  ', ',
  '{"ssn":219099999}',
  '&eacute;',
  '山田太郎',
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ maxLength: 4 })), { maxLength: 5 })
  .map((parts) => parts.join(''));
const key = fc.oneof(fc.constantFrom('ssn', 'phone', 'name', 'value', 'password', 'dob', 'amount'), text);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.constantFrom(null, true, 7, -1.5, 219099999, 4155550142, 1e21),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 4 }),
  ),
}));
const json = fc.dictionary(key, value, { minKeys: 1, maxKeys: 4 });

/** A replaced number may become a string, and a replaced key may move among the others. */
function shapeOf(data: unknown): unknown {
  if (Array.isArray(data)) return data.map(shapeOf);
  if (typeof data === 'string' || typeof data === 'number') return 'value';
  return data && typeof data === 'object'
    ? {
        members: Object.values(data)
          .map((each) => JSON.stringify(shapeOf(each)))
          .sort(),
      }
    : data;
}

const dataOf = (content: Content): unknown => ('text' in content ? JSON.parse(content.text) : content.data);

it('any JSON comes back valid and of the same shape, by each way in, and again when restored', async () => {
  const property = fc.asyncProperty(
    json,
    fc.constantFrom(...ACTIONS),
    fc.constantFrom(0, 2),
    async (data, action, indent) => {
      const source = JSON.stringify(data, null, indent);
      const replacer = createReplacer({ action }, Buffer.from('key'));
      const [asText, asData] = [{ text: source }, { data }].map(
        (content) => redactContents([content], createScanner({ action }), replacer)[0]!.content,
      );
      const asFile = { text: await redactText('a.json', source, { scanner: createScanner({ action }), replacer }) };
      for (const result of [asText!, asData!, asFile]) {
        expect(shapeOf(dataOf(result))).toEqual(shapeOf(data));
        expect(shapeOf(dataOf(restoreContent(result, (token) => replacer.tokens.get(token)).content))).toEqual(
          shapeOf(data),
        );
      }
    },
  );
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) });
});

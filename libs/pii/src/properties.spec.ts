import { ACTIONS } from '@blotter/policy';
import fc from 'fast-check';
import { createReplacer, createScanner, detect, redact, redactContents, restore, restoreContent } from '.';

const VALUES = [
  'Ana Ruiz',
  'José O’Neill',
  'ana@example.com',
  '219-09-9999',
  '+44 20 7946 0958',
  '４１５-５５５-０１４２',
  '12 Main St',
  'Mr. ﬁnn',
];
const GLUE = [
  ' ',
  '\n',
  '\r\n',
  ', ',
  'SSN: ',
  'password=',
  'Name: ',
  'https://',
  '@',
  '[',
  ']',
  '\u200b',
  '\u0301',
  '👨‍👩‍👧',
  '𝐀𝟗',
  '\ud83d',
  '\udc00',
];
const anyText = fc
  .array(
    fc.oneof(
      fc.constantFrom(...VALUES),
      fc.constantFrom(...GLUE),
      fc.string({ unit: 'binary', maxLength: 6 }),
      fc.string(),
    ),
    { size: 'medium', maxLength: 24 },
  )
  .map((parts) => parts.join(''));
const settings = { seed: 5, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) };

describe('for any text', () => {
  it('offsets slice back to the value, in order and not overlapping', () => {
    fc.assert(
      fc.property(anyText, (text) => {
        let previous = 0;
        for (const entity of detect(text)) {
          expect(text.slice(entity.utf16Start, entity.utf16End)).toBe(entity.text);
          expect([...text].slice(entity.start, entity.end).join('')).toBe(entity.text);
          expect(entity.start).toBeGreaterThanOrEqual(previous);
          expect(entity.end).toBeGreaterThan(entity.start);
          previous = entity.end;
        }
      }),
      settings,
    );
  });

  it('restore undoes redact', () => {
    fc.assert(
      fc.property(anyText, (text) => {
        const redaction = redact(text);
        expect(restore(redaction.text, redaction.tokens)).toBe(text);
      }),
      settings,
    );
  });

  it('text outside the findings is unchanged, whatever the action', () => {
    fc.assert(
      fc.property(anyText, fc.constantFrom(...ACTIONS), (text, action) => {
        const redaction = redact(text, { policy: { action }, key: 'key' });
        const points = [...text];
        for (const { start, end, replacement } of redaction.entities.toReversed()) {
          const original = points.splice(start, end - start, replacement).join('');
          if (action === 'synthesize') expect(replacement).not.toContain(original);
        }
        expect(redaction.text).toBe(points.join(''));
      }),
      settings,
    );
  });

  it('an email address set apart by spaces is gone', () => {
    fc.assert(
      fc.property(anyText, anyText, (before, after) => {
        const { text } = redact(`${before} kofi.mensah@example.net ${after}`);
        // A token's random letters may spell anything.
        expect(text.replace(/_[a-z\d]{12}\]/g, ']')).not.toMatch(/kofi|mensah/);
      }),
      settings,
    );
  });
});

describe('for any JSON without numbers', () => {
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      anyText,
      fc.constantFrom(null, true),
      fc.array(tie('json'), { maxLength: 3 }),
      fc.dictionary(anyText, tie('json'), { maxKeys: 3 }),
    ),
  }));

  it('restore undoes redact', () => {
    fc.assert(
      fc.property(json, (data) => {
        const replacer = createReplacer({}, Buffer.from('key'));
        const { content } = redactContents([{ data }], createScanner(), replacer)[0]!;
        expect(restoreContent(content, (token) => replacer.tokens.get(token)).content).toEqual({ data });
      }),
      { ...settings, numRuns: settings.numRuns / 4 },
    );
  });
});

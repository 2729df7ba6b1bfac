import fc from 'fast-check';
import { createRestorer, restore, restoreContent, tokensOf } from '.';

const TOKENS = { '[PERSON_k3f9x2m7qa0d]': 'Ana "A" Ruiz', '[EMAIL_ADDRESS_0000000000ab]': 'ana@example.com' };
const FORMS = [
  '[EMAIL_ADDRESS_0000000000ab]',
  '[EMAIL_ADDRESS_0000000000AB]',
  String.raw`\[EMAIL\_ADDRESS\_0000000000ab\]`,
  String.raw`[EMAIL\_ADDRESS\_0000000000ab]`,
  'EMAIL_ADDRESS_0000000000ab',
];

it.each(FORMS)('knows a token written as %s', (form) => {
  expect(restore(`Write to **${form}**.`, TOKENS)).toBe('Write to **ana@example.com**.');
});

it('keeps what stands around a token, and the syntax that it stands in', () => {
  expect(restore(String.raw`C:\Users\[PERSON_k3f9x2m7qa0d]\a`, TOKENS)).toBe(String.raw`C:\Users\Ana "A" Ruiz\a`);
  expect(JSON.parse(restore('{"to": "PERSON_K3F9X2M7QA0D"}', TOKENS))).toEqual({ to: 'Ana "A" Ruiz' });
});

it('looks a constant up, but does not call it an unknown token', () => {
  const content = { text: 'MAX_INSTRUCTIONS and PERSON_0123456789ab' };
  expect(tokensOf(content)).toEqual(['[MAX_instructions]', '[PERSON_0123456789ab]']);
  expect(restoreContent(content, () => undefined)).toEqual({ content, unknown: ['[PERSON_0123456789ab]'] });
});

it('restores a text in pieces as it does the whole, wherever they are cut', () => {
  const words = fc.array(fc.constantFrom(...FORMS, ' ', 'A', 'x', '[', ']', '\\', '_', '. '), { maxLength: 6 });
  fc.assert(
    fc.property(words, fc.integer({ min: 1, max: 9 }), (parts, size) => {
      const text = `say ${parts.join('')}`;
      const restorer = createRestorer(TOKENS);
      const pieces = text.match(new RegExp(`.{1,${size}}`, 'g'))!.map((piece) => restorer.push(piece));
      expect(pieces.join('') + restorer.end()).toBe(restore(text, TOKENS));
    }),
    { seed: 11, numRuns: 1000 },
  );
});

it('holds back only what may begin a token', () => {
  const restorer = createRestorer(TOKENS);
  expect(['Dear', ' [PERS', 'ON_k3f9x2m7qa0d]', ' [1]'].map((piece) => restorer.push(piece))).toEqual([
    'Dear',
    ' ',
    'Ana "A" Ruiz',
    ' [1]',
  ]);
});

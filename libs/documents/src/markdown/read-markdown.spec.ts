import { createScanner } from '@blotter/pii';
import { redactText, replacing } from '../../test/redact';

describe('Markdown', () => {
  it.each([
    ['Ask Victor **Prescott** now', 'Ask **[PERSON]** now'],
    ['Ask _Victor_ Prescott now', 'Ask _[PERSON]_ now'],
    ['Ask Victor&nbsp;Pres<b>cott</b>', 'Ask <b>[PERSON]</b>'],
    ['Write to v\\_p@example.com or a_b@example.com', 'Write to [EMAIL_ADDRESS] or [EMAIL_ADDRESS]'],
    ['[write](mailto:vic%40example.com)', '[write](mailto:%5BEMAIL_ADDRESS%5D)'],
    ['> Ask Victor\n> Prescott now', '> Ask [PERSON] now'],
    ['## SSN\n\n287439420\n', '## SSN\n\n[US_SSN]\n'],
    ['SSN\n: 287439420', 'SSN\n: [US_SSN]'],
    [
      '<table><tr><th>Id<th>SSN</tr><tr><td></td><td>287439420</td></tr>',
      '<table><tr><th>Id<th>SSN</tr><tr><td></td><td>[US_SSN]</td></tr>',
    ],
    ['<!-- 303-555-0178 -->', '<!-- [PHONE_NUMBER] -->'],
    ['| Id | SSN |\n|---|---|\n| 123456780 | 287439420 |\n', '| Id | SSN |\n|---|---|\n| 123456780 | [US_SSN] |\n'],
    ['![x](data:image/svg+xml;base64,PHN2Zz48L3N2Zz4=)', '![x](data:image/svg+xml;base64,)'],
  ])('redacts %j', async (source, expected) => {
    expect(await redactText('a.md', source)).toBe(expected);
  });

  it.each([
    ['[a](https://example.com/a_(b)),[b](https://example.com/c_(d)) end', '[a]([URL]),[b]([URL]) end'],
    ['**Password:** `pa_ss*word1`', '**Password:** `[PASSWORD]`'],
  ])('leaves the markup around %j whole', async (source, expected) => {
    expect(await redactText('a.md', source, { scanner: createScanner() })).toBe(expected);
  });

  it('keeps a replacement from being read as markup', async () => {
    expect(await redactText('a.md', 'Victor Prescott', { replacer: replacing(() => '**<') })).toBe('\\*\\*\\<');
  });
});

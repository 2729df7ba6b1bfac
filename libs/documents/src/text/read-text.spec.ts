import { createScanner } from '@blotter/pii';
import iconv from 'iconv-lite';
import { redact, redactText, scanner } from '../../test/redact';
import { detectDocument } from '..';

describe('plain text', () => {
  it.each([
    ['utf8', '\ufeff'],
    ['utf16le', '\ufeff'],
    ['utf16be', '\ufeff'],
    ['windows-1252', ''],
  ])('is written back in %s', async (encoding, mark) => {
    const file = (name: string) =>
      iconv.encode(`${mark}We spoke with ${name} at the café on the corner.\r\n`, encoding);
    expect((await redact('a.txt', file('Renée Bergström'))).bytes).toEqual(file('[PERSON]'));
  });

  it('gives offsets in code points and in UTF-16 units', async () => {
    const entities = await detectDocument({ name: 'a.txt', bytes: Buffer.from('📞 303-555-0178') }, { scanner });
    expect(entities).toMatchObject([{ text: '303-555-0178', start: 2, end: 14, utf16Start: 3, utf16End: 15 }]);
  });

  it('takes a stray NUL, but not binary data after a start of text', async () => {
    expect(await redactText('a.txt', 'Call\0 303-555-0178')).toBe('Call\0 [PHONE_NUMBER]');
    const mixed = Buffer.concat([Buffer.from('Text. '.repeat(5000)), Buffer.from('Victor Prescott', 'utf16le')]);
    await expect(redact('a.txt', mixed)).rejects.toThrow('binary data');
  });

  it('reads percent escapes', async () => {
    expect(await redactText('a.txt', '5% off: mailto:vic%40example.com')).toBe('5% off: mailto:%5BEMAIL_ADDRESS%5D');
  });

  it.each([
    ['Password: ab%41cd9!x', 'Password: [PASSWORD]'],
    ['MRN: 0048%32913', 'MRN: [HEALTHCARE_ID]'],
  ])('keeps the label of %j, and does not take it for a link', async (source, expected) => {
    expect(await redactText('a.txt', source, { scanner: createScanner() })).toBe(expected);
  });

  it('goes back for a surname that is explained only at the end of a long file', async () => {
    const filler = 'Nothing to see.\n'.repeat(150_000);
    const result = await redactText('a.txt', `Ask Prescott.\n${filler}Victor Prescott`);
    expect(result === `Ask [PERSON].\n${filler}[PERSON]`).toBe(true);
  });
});

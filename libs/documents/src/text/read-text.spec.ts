import { createScanner } from '@blotter/pii';
import iconv from 'iconv-lite';
import { finding, redact, redactText, replacing, scanner } from '../../test/redact';
import { detectDocument, redactDocument } from '..';
import { encodingOf } from './encoding';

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

  it.each([
    ['windows-1250', 'imię;miasto\nŁukasz Żółć;Łódź\nMałgorzata Wiśniewska;Gdańsk\n', 'Łukasz Żółć'],
    ['windows-1251', 'имя;город\nИван Петров;Москва\nМария Соколова;Казань\n', 'Иван Петров'],
    ['shift_jis', '氏名,住所,備考\n山田太郎,東京都港区,明日までに折り返しのお電話をください\n', '山田太郎'],
    ['gbk', '姓名,地址,备注\n王小明,北京市朝阳区,请在明天之前给我们回电话\n', '王小明'],
  ])('reads an export in %s, named or not, after a long ASCII start', async (encoding, rows, name) => {
    const file = (text: string) => iconv.encode('id,note\n'.repeat(30_000) + text, encoding);
    const options = { scanner: finding(name), replacer: replacing(() => name.slice(0, 2)) };
    for (const mediaType of [undefined, `text/plain; charset="${encoding}"`]) {
      const result = await redactDocument({ name: 'a.txt', bytes: file(rows), mediaType }, options);
      expect(result.bytes.equals(file(rows.replace(name, name.slice(0, 2))))).toBe(true);
      expect(result.mediaType).toBe(mediaType?.replaceAll('"', '') ?? 'text/plain');
    }
  });

  it.each(['Please call Íñigo Álvarez and Łukasz Żółć today.', 'Please call Renée Smith.', 'Позвоните Ивану Петрову.'])(
    'refuses %j with a stray byte, until UTF-8 is named',
    async (text) => {
      const bytes = Buffer.concat([Buffer.from(text), Buffer.of(0xa0)]);
      await expect(redact('a.txt', bytes)).rejects.toThrow(/partly UTF-8.*--encoding.*charset/);
      const options = { scanner: finding(text.slice(-8, -1)), replacer: replacing(() => '#') };
      const result = await redactDocument({ bytes, mediaType: 'text/plain; charset=UTF-8' }, options);
      expect([result.bytes.toString(), result.removed]).toEqual([
        `${text.slice(0, -8)}#.\ufffd`,
        ['bytes that are not valid UTF-8'],
      ]);
    },
  );

  it.each(['Il est organisé par la Tate Britain, à Londres.', 'Price £5', 'It’s 5 € – Íñigo'])(
    'takes %j for Windows-1252',
    async (text) => {
      const found = await detectDocument({ bytes: iconv.encode(text, 'windows-1252') }, { scanner: finding('.+') });
      expect(found).toMatchObject([{ text }]);
    },
  );

  it.each([
    ['windows-1252', 'It’s fine. ', 12, 'Łukasz'],
    ['windows-1252', 'It’s fine. ', 120_000, 'José'],
    ['windows-1252', 'It’s fine. ', 200, 'MUÑOZ'],
    ['windows-1252', 'It’s fine. ', 200, 'Nguyễn'],
    ['windows-1252', 'It’s fine. ', 200, 'Иван'],
    ['windows-1252', 'It’s fine. ', 200, '王明'],
    ['windows-1251', 'Всё в порядке, спасибо. ', 200, 'Łukasz'],
    ['shift_jis', '明日までに折り返しのお電話をください。', 200, '山田太郎'],
  ])('refuses %s (%j, %i times) that goes on with %s in UTF-8', async (encoding, line, times, name) => {
    const bytes = Buffer.concat([
      iconv.encode(line.repeat(times), encoding),
      Buffer.from(`Please call ${name} today.`),
    ]);
    await expect(redact('a.txt', bytes)).rejects.toThrow(/partly UTF-8.*mixes encodings/);
  });

  it.each(['„Gruß“', '«\u00a0été\u00a0»', '”HYVÄ”', 'PÅ\u00a0svenska', '«está»—dijo', '“IRMÃ”', 'CAFÉ’s'])(
    'takes %j, which is UTF-8 by chance, for Windows-1252',
    async (words) => {
      const text = `${'It’s fine. '.repeat(30)}${words}`;
      const found = await detectDocument({ bytes: iconv.encode(text, 'windows-1252') }, { scanner: finding('.+') });
      expect(found).toMatchObject([{ text }]);
    },
  );

  it('takes UTF-16 without a mark only by name, and no unknown name', async () => {
    const bytes = Buffer.from('Ask Victor Prescott', 'utf16le');
    const read = (mediaType?: string) => detectDocument({ bytes, mediaType }, { scanner });
    await expect(read()).rejects.toThrow('--encoding');
    await expect(read('text/plain; charset=klingon')).rejects.toThrow('not known');
    expect(await read('text/plain; charset=utf-16')).toMatchObject([{ text: 'Victor Prescott' }]);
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

describe('Russian', () => {
  const text =
    'Прошу перевести остаток средств на счет получателя. Иванов Сергей Петрович, город Москва, улица Ленина.';

  it.each([
    ['windows-1251', text],
    ['windows-1251', text.toUpperCase()],
    ['koi8-r', text],
  ])('is read as %s: %s', (encoding, each) =>
    expect(encodingOf(iconv.encode(each, encoding)).toLowerCase()).toBe(encoding),
  );
});

import { createScanner } from '@blotter/pii';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { redact, redactText, replacing } from '../../test/redact';

describe('CSV', () => {
  it.each([
    ['commas', 'sku,ssn\n123456780,#\n'],
    ['semicolons and decimal commas', 'price;SSN\r\n1,50;#\r\n'],
    ['tabs', 'sku\tssn\n123456780\t#'],
    ['a title', 'Staff, all of them\n\nsku,dept,ssn\n123456780,Sales,#\n'],
    ['empty rows', 'dept,ssn\n\n,\nSales,none\nSales,#\n'],
    ['one column under a title', 'Staff\nssn\n#\n'],
    ['a second table', 'sku,qty,note\n100,200,x\n\ndept,ssn\nSales,#\n'],
    ['labels down the first column', 'Field,Person 1,Person 2\nSSN,none,#\n'],
    ['two fields in a row', 'Dept,Sales,SSN,#\n'],
    ['remarks in spare columns', 'ssn,dept\nnone,none,see note\nnone,none,see note,again\n#,Sales\n'],
    ['labels on the left', 'Dept,Sales\nSSN,#\n'],
  ])('knows a value by its heading with %s', async (_, template) => {
    expect(await redactText('a.csv', template.replace('#', '287439420'))).toBe(template.replace('#', '[US_SSN]'));
  });

  it('takes all of a number that was saved with thousands separators', async () => {
    expect(await redactText('a.csv', 'a,ssn\n1,"287,439,420"')).toBe('a,ssn\n1,"[US_SSN]"');
  });

  it('does not take a heading for the value of the one before it', async () => {
    const source = 'surname,dept,password,notes,2020\n';
    expect(await redactText('a.csv', source, { scanner: createScanner() })).toBe(source);
  });

  it('knows a form whose first row looks like headings', async () => {
    const redacted = (source: string) => redactText('a.csv', source, { scanner: createScanner() });
    expect(await redacted('Surname,Rivers,Password,thistle\nMember ID,77812,,\n')).toBe(
      'Surname,[PERSON],Password,[PASSWORD]\nMember ID,[HEALTHCARE_ID],,\n',
    );
    expect(await redacted('Surname,Okafor,Dept,none\nMember ID,77812,Dept,none\n')).toMatch(/^Surname,\[PERSON\],Dept/);
    expect(await redacted('Surname,Team,Password,Remark\nNino,none,none,none\n')).toMatch(
      /^Surname,Team,Password,Remark\n/,
    );
  });

  it('leaves a percent sign in a password as it is', async () => {
    expect(await redactText('a.csv', 'a,password\n1,ab%41cd9!', { scanner: createScanner() })).toBe(
      'a,password\n1,[PASSWORD]',
    );
    expect(await redactText('a.txt', 'Password: ab%41cd9!', { scanner: createScanner() })).toBe('Password: [PASSWORD]');
  });

  it('joins a name over two columns', async () => {
    expect(await redactText('a.csv', 'a,b\nVictor,Prescott\n')).toBe('a,b\n[PERSON],[PERSON]\n');
  });

  it('keeps a replacement as text in one cell', async () => {
    const replacer = replacing(() => '+1, "x"');
    expect(await redactText('a.csv', 'a,b\n1,303-555-0178', { replacer })).toBe('a,b\n1,"\'+1, ""x"""');
  });

  it('keeps its place after stray quotation marks', async () => {
    const row = '5" nail,"a ""b"" c"d,';
    expect(await redactText('a.csv', `${row}303-555-0178\n`)).toBe(`${row}[PHONE_NUMBER]\n`);
  });

  it('keeps its place through a long file', async () => {
    const file = (phone: string) => `a,b\r\n${`"😀\n😀",${phone}\r\n`.repeat(9000)}`;
    expect((await redactText('a.csv', file('303-555-0178'))) === file('[PHONE_NUMBER]')).toBe(true);
  });

  it('names the row of an unclosed quotation mark', async () => {
    await expect(redact('a.csv', 'a,b\n1,"2\n')).rejects.toThrow('row 2');
  });

  it('changes nothing but the values', async () => {
    const cell = fc.array(fc.constantFrom('x', ',', '"', '\r\n', 'é', ' 303-555-0178 ')).map((parts) => parts.join(''));
    const property = fc.asyncProperty(fc.array(fc.tuple(cell, cell), { maxLength: 5 }), async (rows) => {
      const quote = (text: string) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
      const source = [['a', 'b'], ...rows].map((row) => row.map(quote).join()).join('\r\n');
      const expected = parse(source.replaceAll('303-555-0178', '[PHONE_NUMBER]'));
      expect(parse(await redactText('a.csv', source))).toEqual(expected);
    });
    await fc.assert(property, { seed: 1 });
  });
});

it.each([
  ['+303-555-0178', '456 352 0403', '+456 352 0403'],
  ['303-555-0178', '-73.98', '-73.98'],
  ['303-555-0178', '+1 456 352 0403', "'+1 456 352 0403"],
  ['+303-555-0178', 'cmd|1', "'+cmd|1"],
])('writes %s with the stand-in %s as %s', async (value, standIn, cell) => {
  const replacer = replacing(() => standIn);
  expect(await redactText('a.csv', `a,b\n1,${value}`, { replacer })).toBe(`a,b\n1,${cell}`);
});

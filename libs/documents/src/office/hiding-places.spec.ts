import { createScanner } from '@blotter/pii';
import { makeDocx, makeXlsx, paragraph, run, sheetData, textCell, unpack, wordPart } from '../../test/office-files';
import { redact, redactText } from '../../test/redact';

const partsOf = async (name: string, file: Promise<Buffer>, options = {}) =>
  Object.values(await unpack((await redact(name, await file, options)).bytes))
    .join('\n')
    .replaceAll('&quot;', '"');

describe('a form whose first row holds only words', () => {
  const cells = ['Surname', 'Young', 'Password', 'shadow'];
  const each = (wrap: (cell: string) => string) => cells.map(wrap).join('');
  const options = () => ({ scanner: createScanner() });
  const table = `<w:tbl><w:tr>${each((cell) => `<w:tc>${paragraph(run(cell))}</w:tc>`)}</w:tr></w:tbl>`;
  const page = Buffer.from(
    `MIME-Version: 1.0\nFrom: a@b.c\nContent-Type: text/html\n\n<table><tr>${each((cell) => `<td>${cell}`)}`,
  );

  it.each([
    ['Word', () => partsOf('a.docx', makeDocx(table), options())],
    ['columns set with tabs', () => partsOf('a.docx', makeDocx(paragraph(run(cells.join('\t')))), options())],
    ['Excel', () => partsOf('a.xlsx', makeXlsx({ A: sheetData(each(textCell)) }), options())],
    [
      'XML',
      () =>
        redactText(
          'a.xml',
          `<doc><table><row>${each((cell) => `<entry>${cell}</entry>`)}</row></table></doc>`,
          options(),
        ),
    ],
    ['HTML', async () => (await redact('a.eml', page, options())).bytes.toString().replaceAll('=\r\n', '')],
  ])('loses its values in %s', async (_, redacted) => {
    expect(await redacted()).toMatch(/Surname[^]*\[PERSON\][^]*Password[^]*\[PASSWORD\]/);
  });

  it.each(['Name,Amount,Email,Status', 'surname,colour,password,notes'])('is not the headings %s', async (headings) => {
    expect(await redactText('a.csv', `${headings}\n`, options())).toBe(`${headings}\n`);
  });
});

describe.each<[string, (rows: string[][]) => Promise<string>]>([
  [
    'Word',
    (rows) => {
      const cell = (text: string) => `<w:tc>${paragraph(run(text))}</w:tc>`;
      const table = rows.map((row) => `<w:tr>${row.map(cell).join('')}</w:tr>`).join('');
      return partsOf('a.docx', makeDocx(`<w:tbl>${table}</w:tbl>`), { scanner: createScanner() });
    },
  ],
  [
    'Excel',
    (rows) => {
      const sheet = sheetData(...rows.map((row) => row.map(textCell).join('')));
      return partsOf('a.xlsx', makeXlsx({ A: sheet }), { scanner: createScanner() });
    },
  ],
  [
    'HTML',
    async (rows) => {
      const table = rows.map((row) => `<tr><td>${row.join('<td>')}`).join('');
      const mail = `MIME-Version: 1.0\nFrom: a@b.c\nContent-Type: text/html\n\n<table>${table}</table>`;
      return (await redactText('a.eml', mail, { scanner: createScanner() })).replaceAll('=\r\n', '');
    },
  ],
])('a capitalised first row in %s', (_, redacted) => {
  const form = ['Surname', 'Young', 'Password', 'Shadow'];

  it('stays as headings if a record follows', async () => {
    const text = await redacted([['Surname', 'Team', 'Password', 'Remark'], [], ['Young', 'Blue', 'shadow', 'late']]);
    expect(text).toMatch(/Surname[^]*Team[^]*Password[^]*Remark[^]*\[PERSON\][^]*Blue[^]*\[PASSWORD\][^]*late/);
  });

  it('stays as headings over rows that hold only capitalised words', async () => {
    const people = ['Hope', 'Ann', 'Tom'].map((name) => [name, 'B', 'Young', 'Red']);
    const text = await redacted([['First name', 'Grade', 'Last name', 'House'], ...people]);
    expect(text).toMatch(/First name[^]*Grade[^]*Last name[^]*House/);
    expect(text).not.toMatch(/Hope|Young/);
  });

  const job = ['Department', 'Sales', 'Job title', 'Driver'];
  it.each([[[form]], [[form, ['Signed']]], [[form, job]], [[form, job, job, job, ['Email', 'no', 'Phone', 'no']]]])(
    'is a form if none does: %j',
    async (rows) => {
      const text = await redacted(rows);
      expect(text).toMatch(/Surname[^]*\[PERSON\][^]*Password[^]*\[PASSWORD\]/);
      expect(text).not.toMatch(/Young|Shadow/);
    },
  );
});

it('takes a person out of the names and ids of styles and fonts, wherever they are used', async () => {
  const style = (id: string, name: string, more = '') =>
    `<w:style w:customStyle="1" w:styleId="${id}"><w:name w:val="${name}"/>${more}</w:style>`;
  const styles = [
    style('SmallPrint', 'Small Print', '<w:basedOn w:val="VictorPrescott"/><w:rFonts w:ascii="Victor Mono"/>'),
    style('VictorPrescott', 'Victor Prescott', '<w:rFonts w:ascii="Naomi Eastwick"/>'),
    style('ReneeDubois', 'Renamed since'),
  ];
  const links = { a: { kind: 'styles', target: 'word/styles.xml', content: wordPart('styles', styles.join('')) } };
  const parts = await partsOf('a.docx', makeDocx(paragraph('<w:pStyle w:val="VictorPrescott"/>', run('Hello')), links));
  expect(parts).not.toMatch(/Prescott|Eastwick|Dubois/);
  expect(parts.match(/"Style_1"/g)).toHaveLength(3);
  expect(parts).toMatch(/"SmallPrint".*"Small Print".*"Victor Mono"/);
});

describe('a formula', () => {
  const numbers = (...values: number[]) => values.map((value) => `<c><v>${value}</v></c>`).join('');
  const sheet = (...rows: string[]) => partsOf('a.xlsx', makeXlsx({ A: sheetData(...rows) }));

  it('that is shared gives way to its results if one cell would build its value again', async () => {
    const parts = await sheet(
      `${numbers(1)}<c t="str"><f t="shared" si="0" ref="B1:B2">"287-43-"&amp;A1*20</f><v>287-43-20</v></c>`,
      `${numbers(471)}<c t="str"><f t="shared" si="0"/><v>287-43-9420</v></c>`,
    );
    expect(parts.match(/<f[ >].*?<\/f>/g)).toEqual(['<f>"287-43-20"</f>', '<f>"[US_SSN]"</f>']);
  });

  it.each([
    'TEXT(B1,"000")&amp;"-"&amp;TEXT(C1,"00")&amp;"-"&amp;D1',
    '_xlfn.TEXTJOIN("-",TRUE,B1:D1)',
    '287&amp;"-"&amp;43&amp;"-"&amp;9420',
  ])('without a stored result is read: %s', async (code) => {
    const pieces = code.includes('B1') ? numbers(287, 43, 9420) : '';
    expect(await sheet(`<c><f>${code}</f></c>${pieces}`)).not.toContain('9420');
  });

  it('without a stored result loses a date of birth', async () => {
    expect(await sheet(textCell('Date of birth'), '<c><f>DATE(1961,3,4)</f></c>')).toContain(
      '<f>"[DATE_OF_BIRTH]"</f>',
    );
  });
});

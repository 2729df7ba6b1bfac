import { createScanner } from '@blotter/pii';
import {
  excelPart,
  type Links,
  makeDocx,
  makePptx,
  makeXlsx,
  paragraph,
  run,
  sheetData,
  textCell,
  unpack,
  wordPart,
} from '../../test/office-files';
import { KEPT, pictureOf, wordsIn } from '../../test/pictures';
import { redact, scanner } from '../../test/redact';
import { closeDocuments, detectDocument } from '..';

const NAME = 'Victor Prescott';

/** Redacts, checks that no part or part name holds the name, and returns the parts as text. */
async function redacted(name: string, file: Promise<Buffer>, options = {}): Promise<Record<string, string>> {
  const parts = Object.entries(await unpack((await redact(name, await file, options)).bytes));
  expect(parts.flat().join()).not.toMatch(/prescott/i);
  return Object.fromEntries(parts.map(([name, bytes]) => [name, bytes.toString()]));
}

afterAll(closeDocuments);

describe('Word', () => {
  const shownText = (xml = '') => xml.replace(/<[^>]*>/g, '');

  it.each([
    ['split runs', paragraph(run('Ask Vic'), run('tor Pres'), run('cott now')), 'Ask [PERSON] now'],
    ['a tab', paragraph(run('Victor'), '<w:r><w:tab/></w:r>', run('Prescott')), '[PERSON]'],
    [
      'non-breaking hyphens',
      paragraph('<w:r><w:t>417</w:t><w:noBreakHyphen/><w:t>35</w:t><w:noBreakHyphen/><w:t>8023</w:t></w:r>'),
      '[US_SSN]',
    ],
    [
      'a deletion inside a name',
      paragraph(run('Victor '), `<w:del w:author="${NAME}">${run('303-555-0178', 'delText')}</w:del>`, run('Prescott')),
      '[PERSON][PHONE_NUMBER]',
    ],
    [
      'a text box inside a name',
      paragraph(run('Victor '), `<w:r><w:txbxContent>${paragraph(run(NAME))}</w:txbxContent></w:r>`, run('Prescott')),
      '[PERSON][PERSON]',
    ],
    [
      'a field code',
      paragraph(run('HYPERLINK "mailto:pres', 'instrText'), run('cott@example.com"', 'instrText')),
      'HYPERLINK "mailto:[EMAIL_ADDRESS]"',
    ],
    [
      'a table',
      `<w:tbl>${[
        ['Sku', 'SSN'],
        ['123456780', '287439420'],
      ]
        .map((row) => `<w:tr>${row.map((text) => `<w:tc>${paragraph(run(text))}</w:tc>`).join('')}</w:tr>`)
        .join('')}</w:tbl>`,
      'SkuSSN123456780[US_SSN]',
    ],
    [
      'attributes',
      `<w:sdt><w:alias w:val="${NAME}"/><w:listItem w:value="${NAME}"/><w:unheardOf w:x="${NAME}"/></w:sdt><!--${NAME}-->`,
      '',
    ],
  ])('redacts %s', async (_, body, expected) => {
    expect(shownText((await redacted('a.docx', makeDocx(body)))['word/document.xml'])).toBe(expected);
  });

  const deleted = (text: string) => `<w:del>${run(text, 'delText')}</w:del>`;
  const inserted = (text: string) => `<w:ins>${run(text)}</w:ins>`;
  const corrected = paragraph(deleted('287439420'), inserted('287439421'));
  const column = (...cells: string[]) =>
    `<w:tbl>${cells.map((cell) => `<w:tr><w:tc>${cell}</w:tc></w:tr>`).join('')}</w:tbl>`;
  const mark = (type: string, data = '') => `<w:r><w:fldChar w:fldCharType="${type}">${data}</w:fldChar></w:r>`;
  const control = (properties: string) =>
    `<w:sdt><w:sdtPr>${properties}</w:sdtPr><w:sdtContent>${run('287439420')}</w:sdtContent></w:sdt>`;

  it.each([
    ['a corrected end', paragraph(run('287-43-'), deleted('9420'), inserted('9421')), '[US_SSN][US_SSN]'],
    ['a correction under a label', paragraph(run('SSN:')) + corrected, 'SSN:[US_SSN][US_SSN]'],
    [
      'corrected and emptied cells',
      column(paragraph(run('SSN')), corrected, paragraph(deleted('287439422'))),
      'SSN[US_SSN][US_SSN][US_SSN]',
    ],
    ['a label without a colon', paragraph(run('SSN')) + paragraph(run('287439420')), 'SSN[US_SSN]'],
    ['a control with a title', paragraph(run('No. '), control('<w:alias w:val="SSN"/>')), 'No. [US_SSN]'],
    ['a control with a tag', paragraph(control('<w:tag w:val="ssn"/>'), run(' ok')), '[US_SSN] ok'],
    [
      'a form field',
      paragraph(
        mark('begin', '<w:ffData><w:name w:val="ssn"/></w:ffData>'),
        mark('separate'),
        run('287439420'),
        mark('end'),
        run(' ok'),
      ),
      '[US_SSN] ok',
    ],
  ])('knows a value from %s', async (_, body, expected) => {
    expect(shownText((await redacted('a.docx', makeDocx(body)))['word/document.xml'])).toBe(expected);
  });

  const lines = (...texts: string[]) =>
    texts.map((text) => paragraph(run(text.replaceAll('\t', '</w:t><w:tab/><w:t>')))).join('');
  const cells = (...texts: string[]) => `<w:tr>${texts.map((text) => `<w:tc>${lines(text)}</w:tc>`).join('')}</w:tr>`;

  it.each([
    ['above a word', lines('Surname', 'Best'), 'Surname[PERSON]'],
    ['above a sentence', lines('Password', 'Choose a long one'), 'PasswordChoose a long one'],
    ['before two tabs', lines('Date of birth\t\t19610304'), 'Date of birth[DATE_OF_BIRTH]'],
    ['over columns set with tabs', lines('Weight\tMRN', '771001\t00482913'), 'WeightMRN771001[HEALTHCARE_ID]'],
    [
      'under another label',
      `<w:tbl>${cells('Last name', 'Hope') + cells('Password', 'monkey')}</w:tbl>`,
      'Last name[PERSON]Password[PASSWORD]',
    ],
    [
      'in the third row of a form',
      `<w:tbl>${cells('Size', 'Colour') + cells('12', 'red') + cells('MRN', 'CVV') + cells('00482913', '737')}</w:tbl>`,
      'SizeColour12redMRNCVV[HEALTHCARE_ID][CREDIT_CARD]',
    ],
  ])('reads a label without a colon %s', async (_, body, expected) => {
    const { bytes } = await redact('a.docx', await makeDocx(body), { scanner: createScanner() });
    expect(shownText((await unpack(bytes))['word/document.xml']!.toString())).toBe(expected);
  });

  it.each([
    ['in a control', paragraph(control('<w:tag w:val="ssn"/>')), { US_SSN: 1 }],
    ['in a control in a cell', column(lines('No.') + paragraph(control('<w:tag w:val="ssn"/>'))), { US_SSN: 1 }],
    ['beside a deletion', paragraph(run(`Ask ${NAME} `), deleted('now')), { PERSON: 1 }],
    ['in a deletion', paragraph(run('Ask '), deleted(NAME)), { PERSON: 1 }],
  ])('counts a value %s once', async (_, body, expected) => {
    expect((await redact('a.docx', await makeDocx(body))).counts).toEqual(expected);
  });

  it('preserves a space that an edit leaves at the start of a run', async () => {
    const parts = await redacted('a.docx', makeDocx(paragraph(run('Victor Pres'), run('cott now'))));
    expect(parts['word/document.xml']).toContain('<w:t xml:space="preserve"> now</w:t>');
  });

  it('renames a bookmark along with the links to it', async () => {
    const body = `<w:hyperlink w:anchor="Victor_Prescott"/><w:bookmarkStart w:name="Victor_Prescott"/><w:fldSimple w:instr="REF Victor_Prescott \\h"/>`;
    expect((await redacted('a.docx', makeDocx(body)))['word/document.xml']).toContain(
      body.replaceAll('Victor_Prescott', 'PERSON'),
    );
  });

  it('removes what it cannot inspect, with all that refers to it', async () => {
    const links: Links = {
      chunk: { kind: 'aFChunk', target: 'word/chunk.htm', contentType: 'text/html', content: `<html>${NAME}` },
      ole: { kind: 'oleObject', target: 'word/embeddings/a.bin', content: NAME },
      emf: { kind: 'image', target: `word/media/${NAME}.emf`, content: `\x01\0\0\0${NAME}` },
      macros: { kind: 'vbaProject', target: 'word/vbaProject.bin', content: NAME },
      mail: { kind: 'hyperlink', target: 'mailto:prescott%40example.com' },
      settings: {
        kind: 'settings',
        target: 'word/settings.xml',
        content: wordPart(
          'settings',
          '<w:attachedTemplate r:id="t"/><w:docVars><w:docVar w:val="Prescott"/></w:docVars>',
        ),
        links: { t: { kind: 'attachedTemplate', target: 'file:///C:/Users/prescott/a.dotx' } },
      },
    };
    const core = {
      kind: 'core-properties',
      target: 'docProps/core.xml',
      content: '<c><title>Plan</title><creator>prescott</creator></c>',
    };
    const file = makeDocx(
      '<w:altChunk r:id="chunk"/><w:object><w:OLEObject r:id="ole"/><w:imagedata r:id="emf"/></w:object>',
      links,
      { core },
    );
    const parts = await redacted('a.docx', file);
    expect(parts['word/document.xml']).toContain('<w:body><w:object><w:imagedata r:id="emf"/></w:object></w:body>');
    expect(parts['docprops/core.xml']).toBe('<c><title>Plan</title><creator>Author</creator></c>');
    expect((await redact('a.docx', await file)).removed).toEqual(
      expect.arrayContaining(['OLE objects', 'authors', 'the path of the template']),
    );
  });

  it('redacts pictures and embedded workbooks', async () => {
    const links: Links = {
      picture: {
        kind: 'image',
        target: 'word/media/image1.png',
        content: await (await pictureOf(NAME, KEPT)).toBuffer(),
      },
      book: {
        kind: 'package',
        target: 'word/embeddings/package1.xlsx',
        content: await makeXlsx({ A: sheetData(textCell(NAME)) }),
      },
    };
    const file = await makeDocx('', links);
    const parts = await unpack((await redact('a.docx', file)).bytes);
    expect(await wordsIn(parts['word/media/image1.png']!)).toMatch(new RegExp(`^(?!.*Prescott).*${KEPT}`));
    expect((await unpack(parts['word/embeddings/package1.xlsx']!))['xl/worksheets/sheet1.xml']!.toString()).toContain(
      '[PERSON]',
    );
    await expect(redact('a.docx', file, { limits: { depth: 0 } })).rejects.toThrow('files inside files');
  });

  it('refuses a file that is cut short, mislabelled or a bomb', async () => {
    const file = await makeDocx(' '.repeat(5_000_000));
    await expect(redact('a.docx', file.subarray(0, -30))).rejects.toMatchObject({ code: 'corrupt' });
    await expect(redact('a.xlsx', file)).rejects.toMatchObject({ code: 'mislabelled' });
    await expect(redact('a.docx', file, { limits: { unpackedBytes: 1_000_000 } })).rejects.toMatchObject({
      code: 'too-large',
    });

    const lying = Buffer.from(file);
    const entry = lying.lastIndexOf('word/document.xml') - 46;
    lying.writeUInt32LE(100, entry + 24);
    await expect(redact('a.docx', lying)).rejects.toMatchObject({ code: 'corrupt' });
  });
});

describe('Excel', () => {
  const SHEET = 'xl/worksheets/sheet1.xml';
  const part = (kind: string, root: string, body: string) => ({
    kind,
    target: `xl/${kind}.xml`,
    content: excelPart(root, body),
  });

  it('knows numbers by their heading or format, and turns them into text', async () => {
    const styles = part(
      'styles',
      'styleSheet',
      '<numFmts><numFmt numFmtId="164" formatCode="000\\-00\\-0000"/></numFmts><cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs>',
    );
    const header = ['Total', 'SSN', 'Other', 'Birth date'].map(textCell).join('');
    const row =
      '<c><v>123456780</v></c><c t="n"><f>287439420</f><v>287439420</v></c><c s="1"><v>22867896</v></c><c s="2"><v>30000</v></c>';
    const parts = await redacted(
      'a.xlsx',
      makeXlsx({ A: sheetData(textCell('Staff list'), '', header, row) }, { links: { styles } }),
    );
    expect(parts[SHEET]).toContain(
      '<c><v>123456780</v></c><c t="str"><f>&quot;[US_SSN]&quot;</f><v>[US_SSN]</v></c>' +
        '<c t="inlineStr" s="1"><is><t>[US_SSN]</t></is></c><c t="inlineStr" s="2"><is><t>[DATE_OF_BIRTH]</t></is></c>',
    );
  });

  it('sees through a format that masks a number', async () => {
    const formats = '<numFmts><numFmt numFmtId="164" formatCode="&quot;XXX&quot;"/></numFmts>';
    const styles = part('styles', 'styleSheet', `${formats}<cellXfs><xf/><xf numFmtId="164"/></cellXfs>`);
    const file = makeXlsx({ A: sheetData(textCell('SSN'), '<c s="1"><v>287439420</v></c>') }, { links: { styles } });
    expect((await redacted('a.xlsx', file))[SHEET]).toContain('<t>[US_SSN]</t>');
  });

  it('leaves no formula or filter that would bring a value back', async () => {
    const rows = [
      textCell('SSN'),
      '<c><f>287*10^6+439420</f><v>287439420</v></c>',
      '<c t="str"><f>CONCATENATE("287","-43-","9421")</f><v>287-43-9421</v></c>',
      '<c><f>SUM($A$2,2)</f><v>287439422</v></c>',
    ];
    const filter =
      '<filterColumn colId="0"><filters><dateGroupItem year="1961" month="3" day="4"/></filters></filterColumn>';
    const parts = await redacted('a.xlsx', makeXlsx({ A: `${sheetData(...rows)}<autoFilter>${filter}</autoFilter>` }));
    expect(parts[SHEET]!.replaceAll('&quot;', '"').match(/(?<=<f>)[^<]*/g)).toEqual([
      '"[US_SSN]"',
      '"[US_SSN]"',
      'SUM($A$2,2)',
    ]);
    expect(parts[SHEET]).toContain('<autoFilter></autoFilter>');
  });

  const computed = (formula: string, result = '') => `<c t="str"><f>${formula}</f><v>${result}</v></c>`;
  const pieces = `<c><v>287</v></c>${textCell('43')}<c><v>9420</v></c>`;
  const JOIN = 'A1&amp;"-"&amp;B1&amp;"-"&amp;C1';
  const GONE = Array<string>(3).fill('[US_SSN]');

  it.each([
    ['in its row', [pieces + computed(JOIN, '287-43-9420')], [...GONE, JOIN, '[US_SSN]']],
    ['with no stored result', [pieces + computed(JOIN)], [...GONE, JOIN]],
    [
      'in a range above it',
      [pieces, computed('TEXTJOIN("-",,A!A1:C1)', '287-43-9420')],
      [...GONE, 'TEXTJOIN("-",,A!A1:C1)', '[US_SSN]'],
    ],
    [
      'as a shared formula',
      [`${pieces}<c t="str"><f t="shared" si="0"/><v>287-43-9420</v></c>`],
      [...GONE, '[US_SSN]'],
    ],
    [
      'in part',
      [pieces + computed('"301-55-"&amp;C1', '301-55-9420')],
      ['287', '43', '9420', '"[US_SSN]"', '[US_SSN]'],
    ],
    [
      'by looking it up',
      [pieces + computed('VLOOKUP(B1,X:Y,2)', '287-43-9420')],
      ['287', '43', '9420', 'VLOOKUP(B1,X:Y,2)', '[US_SSN]'],
    ],
  ])('leaves no way back to a value that a formula makes from cells %s', async (_, rows, expected) => {
    const sheet = (await redacted('a.xlsx', makeXlsx({ A: sheetData(...rows) })))[SHEET]!;
    expect(sheet.replaceAll('&quot;', '"').match(/(?<=>)[^<]+/g)).toEqual(expected);
  });

  it('reads shared strings, used or not, and says where they show', async () => {
    const strings = part(
      'sharedStrings',
      'sst',
      `<si><r><t>Naomi East</t></r><r><t>wick</t></r><rPh><t>Prescott</t></rPh></si><si><t>${NAME}</t></si>`,
    );
    const file = makeXlsx(
      { Staff: '<sheetData><row r="7"><c r="AB7" t="s"><v>0</v></c></row></sheetData>' },
      { links: { strings } },
    );
    expect((await redacted('a.xlsx', file))['xl/sharedstrings.xml']).not.toContain('wick');
    expect(await detectDocument({ bytes: await file }, { scanner })).toMatchObject([
      { place: { sheet: 'Staff', cell: 'AB7' } },
      { text: NAME },
    ]);
  });

  it('renames sheets, ranges and columns everywhere, and keeps them distinct', async () => {
    const formula = `SUM('${NAME}'!A1,'Naomi Eastwick'!A1,Victor_Prescott,Sales[${NAME}])+LEN("Victor "&amp;"Prescott")`;
    const table = part('table', 'table', `<tableColumns><tableColumn name="${NAME}"/></tableColumns>`);
    const workbook = `<definedNames><definedName name="Victor_Prescott">'${NAME}'!$A$1</definedName></definedNames>`;
    const sheets = { [NAME]: sheetData(textCell(NAME), `<c><f>${formula}</f></c>`), 'Naomi Eastwick': '' };
    const parts = await redacted('a.xlsx', makeXlsx(sheets, { workbook, sheetLinks: { table } }));
    expect(parts[SHEET]).toContain(`SUM('PERSON'!A1,'PERSON_3'!A1,PERSON,Sales[PERSON])+LEN("[PERSON]"&amp;"")`);
    expect(parts[SHEET]).toContain('>PERSON</t>');
    expect(parts['xl/workbook.xml']).toMatch(/name="PERSON".*name="PERSON_3".*name="PERSON">'PERSON'!/);
  });

  it('redacts rules and print headers, and removes caches', async () => {
    const body = `<filter val="${NAME}"/><dataValidation prompt="${NAME}"><formula1>"a,${NAME}"</formula1></dataValidation><oddHeader>&amp;C&amp;"Arial,Bold"${NAME}&amp;R&amp;P</oddHeader>`;
    const links = {
      pivot: part('pivotCacheDefinition', 'pivotCacheDefinition', '<s v="Prescott"/>'),
      other: part('externalLink', 'externalLink', '<sheetDataSet><v>Prescott</v></sheetDataSet>'),
    };
    const parts = await redacted(
      'a.xlsx',
      makeXlsx({ A: body }, { links, workbook: '<pivotCaches><pivotCache r:id="pivot"/></pivotCaches>' }),
    );
    expect(parts[SHEET]).toContain('&amp;C&amp;"Arial,Bold"[PERSON]&amp;R&amp;P');
    expect(parts['xl/workbook.xml']).not.toContain('pivot');
  });
});

describe('PowerPoint', () => {
  it.each([
    ['theme', `<a:theme name="Made for ${NAME}"/>`],
    ['slideLayout', `<p:cSld name="Made for ${NAME}"/>`],
    ['numbering', `<w:lvlText w:val="Made for ${NAME}"/>`],
  ])('finds a name that stands only in a %s', async (kind, content) => {
    const parts = await redacted('a.pptx', makePptx([''], { only: { kind, target: `ppt/${kind}.xml`, content } }));
    expect(Object.values(parts).join()).toContain('Made for [PERSON]');
  });

  it('replaces the dates that a chart keeps as numbers, and leaves its amounts', async () => {
    const series = (code: string, ...values: number[]) =>
      `<c:numCache><c:formatCode>${code}</c:formatCode>${values.map((value, index) => `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`).join('')}</c:numCache>`;
    const chart = (...days: number[]) => `<c:chart>${series('m/d/yyyy', ...days)}${series('General', 43833)}</c:chart>`;
    const links: Links = { chart: { kind: 'chart', target: 'ppt/charts/chart1.xml', content: chart(43833, 43840) } };
    const parts = await redacted('a.pptx', makePptx([''], links), { scanner: createScanner() });
    expect(parts['ppt/charts/chart1.xml']).toBe(chart(1, 2));
  });

  it('redacts shapes, notes, charts and authors, and removes an OLE object with its frame', async () => {
    const text = '<a:p><a:r><a:t>Victor</a:t></a:r><a:br/><a:r><a:t>Prescott</a:t></a:r></a:p>';
    const links: Links = {
      notes: { kind: 'notesSlide', target: 'ppt/notesSlides/notesSlide1.xml', content: `<notes>${text}</notes>` },
      chart: {
        kind: 'chart',
        target: 'ppt/charts/chart1.xml',
        content: `<c:chart><c:v>${NAME}</c:v><c:v>3035550178</c:v><c:v>12.5</c:v></c:chart>`,
      },
      authors: {
        kind: 'commentAuthors',
        target: 'ppt/commentAuthors.xml',
        content: '<p:cmAuthor name="prescott" initials="VP"/>',
      },
      ole: { kind: 'oleObject', target: 'ppt/embeddings/a.bin', content: NAME },
    };
    const shapes = `<p:sp><p:cNvPr name="${NAME}" descr="303-555-0178"/>${text}</p:sp><p:graphicFrame><p:oleObj r:id="ole"/></p:graphicFrame>`;
    const parts = await redacted('a.pptx', makePptx([shapes], links));
    expect(parts['ppt/slides/slide1.xml']).toContain(
      '<a:t>[PERSON]</a:t></a:r><a:br/><a:r><a:t></a:t></a:r></a:p></p:sp></p:spTree>',
    );
    expect(parts['ppt/charts/chart1.xml']).toBe('<c:chart><c:v>[PERSON]</c:v><c:v>0</c:v><c:v>12.5</c:v></c:chart>');
  });
});

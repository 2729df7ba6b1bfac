import { createScanner } from '@blotter/pii';
import { at, makePdf, selectableText } from '../../test/pdf-files';
import { pictureOfPage } from '../../test/pictures';
import { redact } from '../../test/redact';
import { closeDocuments } from '..';

/** With the real detector, since labels and headings are its to know. */
async function redactPages(...contents: string[]) {
  const pdf = await makePdf(() => ({ content: '' }), { contents });
  const { bytes, counts } = await redact('a.pdf', pdf, { scanner: createScanner() });
  let text = '';
  for (const page of contents.keys()) text += await selectableText(bytes, page);
  return { counts, letters: text.replace(/\[[A-Z_]+\]|[^\w@.]/g, '') };
}

const row = (y: number, ...cells: string[]) => cells.map((cell, index) => at(10 + 70 * index, y, cell)).join('');

afterAll(closeDocuments);

describe('letter-spaced text in a PDF', () => {
  const glyphByGlyph = (text: string, pitch: number) =>
    [...text].map((glyph, index) => (glyph === ' ' ? '' : at(5 + pitch * index, 50, glyph))).join('');

  it.each([
    ['character spacing', `3 Tc ${at(5, 50, 'Ask Victor Prescott')}`, 'Ask', { PERSON: 1 }],
    ['one glyph at a time', glyphByGlyph('Ask Victor Prescott', 10), 'Ask', { PERSON: 2 }],
    ['the boxes of a form', glyphByGlyph('SSN 287439420', 22), 'SSN', { US_SSN: 1 }],
    ['spaces', at(5, 50, 'S S N : 2 8 7 4 3 9 4 2 0'), 'SSN', { US_SSN: 1 }],
    ['spaces all alike', at(5, 50, 'Ask V i c t o r P r e s c o t t now'), 'Asknow', { PERSON: 1 }],
    ['the numbers of an axis', glyphByGlyph('0123456789', 20), '0123456789', {}],
  ])('is read as it is meant: %s', async (_, content, letters, counts) => {
    expect(await redactPages(content)).toEqual({ letters, counts });
  });
});

describe('a value that is split over two pages', () => {
  it.each([
    ['The card is 4111 1111', '1111 1111 now', 'Thecardis', 'now'],
    ['SSN 287-43-', '9420 now', 'SSN', 'now'],
    ['Her MRN is', '00482913 now', 'HerMRNis', 'now'],
    ['Write to vic@exam-', 'ple.com now', 'Writeto', 'now'],
  ])('is found in %j and %j, past a footer and a header', async (last, first, before, after) => {
    const { letters } = await redactPages(
      at(10, 60, last) + at(10, 5, 'for staff only'),
      at(10, 90, 'Summary') + at(10, 50, first),
    );
    expect(letters).toBe(`${before}forstaffonlySummary${after}`);
  });
});

describe('a table in a PDF', () => {
  const header = row(85, 'Item', 'MRN', 'Weight');

  it.each([
    ['an empty cell', header + row(70, '', '00482913', '771001')],
    [
      'a wrapped heading',
      row(88, 'Item', 'Medical', 'Weight') + row(77, '', 'record') + row(60, 'a', '00482913', '771001'),
    ],
    [
      'columns drawn one by one',
      at(80, 85, 'MRN') + at(80, 40, '00482913') + at(150, 85, 'Weight') + at(150, 40, '771001'),
    ],
    ['numbers set to the right', header + at(10, 70, 'a') + at(102, 70, '00482913') + at(150, 70, '771001')],
  ])('gives values their headings despite %s', async (_, content) => {
    const { counts, letters } = await redactPages(content);
    expect(counts).toEqual({ HEALTHCARE_ID: 1 });
    expect(letters).toMatch(/^\D*771001$/);
  });

  it('goes on over the next page, until another begins', async () => {
    const other = at(10, 60, 'These are the parts that we have ordered so far') + row(40, 'Part', 'Lot', 'Size');
    const { counts, letters } = await redactPages(
      header + row(70, 'a', '00482913', '1'),
      row(85, 'b', '00482914', '2') + other + row(25, 'c', '771001', '3'),
    );
    expect(counts).toEqual({ HEALTHCARE_ID: 2 });
    expect(letters).toContain('771001');
  });

  it('is read the same from a picture', async () => {
    const picture = await pictureOfPage(header + row(65, 'paper', '00482913', '771001') + row(45, 'tape', '00482914'));
    const { counts } = await redact('a.png', await picture.toBuffer(), { scanner: createScanner() });
    expect(counts).toEqual({ HEALTHCARE_ID: 2 });
  });
});

it('counts once a value that its label and its own shape both give away', async () => {
  const content = at(10, 80, 'SSN:') + at(10, 60, 'Note:') + at(90, 80, '287-43-9420');
  expect((await redactPages(content)).counts).toEqual({ US_SSN: 1 });
});

it('takes out both halves of a number that wraps at a hyphen', async () => {
  expect((await redactPages(at(10, 80, 'SSN 287-43-') + at(10, 68, '9420 now'))).letters).toBe('SSNnow');
});

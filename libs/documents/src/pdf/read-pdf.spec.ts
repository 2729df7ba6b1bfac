import { type PDFContext, PDFHexString, PDFString } from '@cantoo/pdf-lib';
import fc from 'fast-check';
import {
  at,
  everythingIn,
  FONTS,
  makePdf,
  PAGE_BOX,
  type PageSpec,
  selectableText,
  showing,
  visibleText,
} from '../../test/pdf-files';
import { KEPT, pictureOf } from '../../test/pictures';
import { redact, scanner } from '../../test/redact';
import { closeDocuments, detectDocument, DocumentError } from '..';

const NAME = 'Victor Prescott';
const KEEP = `BT /F 12 Tf 10 20 Td (${KEPT}) Tj ET`;
const SECRET = showing(`Ask ${NAME} today`);
const string = PDFString.of(NAME);

const form = (context: PDFContext, content: string, entries = {}) =>
  context.register(
    context.stream(content, { Subtype: 'Form', BBox: PAGE_BOX, Resources: { Font: FONTS }, ...entries }),
  );
const annotated = (annotation: object) => ({
  content: '',
  page: { Annots: [{ Rect: [10, 60, 200, 80], ...annotation }] },
});

async function redactPage(describe: (context: PDFContext) => PageSpec, pages = 1) {
  const withKept = (context: PDFContext) => {
    const spec = describe(context);
    return { ...spec, content: `q ${spec.content} Q ${KEEP}` };
  };
  return redact('a.pdf', await makePdf(withKept, { pages }));
}

afterAll(closeDocuments);

describe('PDF', () => {
  it.each<[string, (context: PDFContext) => PageSpec]>([
    [
      'kerned text',
      () => ({
        content: 'BT /F 12 Tf 2 Tc 80 Tz 10 60 Td [(Ask Vi) 30 (ctor) -400 <50726573636f7474> ( today)] TJ ET',
      }),
    ],
    ['a line wrap', () => ({ content: showing('Ask Victor', 'Prescott today') })],
    ['slanted text', () => ({ content: `0.94 0.34 -0.34 0.94 40 -40 cm ${SECRET}` })],
    ['a rotated page', () => ({ content: SECRET, page: { Rotate: 90 } })],
    ['invisible text', () => ({ content: `3 Tr ${SECRET}` })],
    ['text off the page', () => ({ content: `1 0 0 1 -900 0 cm ${SECRET}` })],
    ['clipped text', () => ({ content: `0 0 1 1 re W n ${SECRET}` })],
    ['text of no size', () => ({ content: `BT /F 0 Tf (${NAME}) Tj ET` })],
    ['text drawn twice', () => ({ content: `${SECRET} 1 0 0 1 0.3 0 cm ${SECRET}` })],
    ['a comment in the content', () => ({ content: `1 %${NAME}\n w (${NAME}) pop` })],
    ['marked content', () => ({ content: `/Span <</ActualText (x) /Alt (${NAME})>> BDC ${SECRET} EMC` })],
    [
      'nested forms',
      (c) => ({
        content: '/A Do',
        resources: {
          XObject: {
            A: form(c, '/B Do', { Matrix: [0.5, 0, 0, 0.5, 9, 50], Resources: { XObject: { B: form(c, SECRET) } } }),
          },
        },
      }),
    ],
    ['an unused form', (c) => ({ content: '', resources: { XObject: { A: form(c, SECRET) } } })],
    [
      'a layer that is off',
      (c) => {
        const layer = c.register(c.obj({ Type: 'OCG', Name: string }));
        return {
          content: `/OC /L BDC ${SECRET} EMC`,
          resources: { Properties: { L: layer } },
          catalog: { OCProperties: { OCGs: [layer], D: { OFF: [layer], Order: [[string, layer]] } } },
        };
      },
    ],
    [
      'private data',
      (c) => ({ content: '', page: { PieceInfo: { App: { Private: string } }, Metadata: c.register(c.stream(NAME)) } }),
    ],
    [
      'page labels and bookmarks',
      (c) => ({
        content: '',
        catalog: {
          PageLabels: { Nums: [0, { P: string }] },
          Outlines: { First: c.register(c.obj({ Title: PDFHexString.fromText(NAME) })) },
        },
      }),
    ],
    [
      'scripts and destinations',
      () => ({
        content: '',
        catalog: { OpenAction: { S: 'JavaScript', JS: string }, Names: { Dests: { Names: [string, []] } } },
      }),
    ],
    [
      'a link to a deleted page',
      (c) =>
        annotated({ Subtype: 'Link', Dest: [c.register(c.obj({ Type: 'Page', Contents: form(c, SECRET) })), 'Fit'] }),
    ],
    [
      'a link',
      () => annotated({ Subtype: 'Link', A: { S: 'URI', URI: PDFString.of('mailto:Prescott%40example.com') } }),
    ],
    ['a comment', () => annotated({ Subtype: 'Highlight', T: string, Contents: string, RC: string })],
    ['a stamp', (c) => annotated({ Subtype: 'Stamp', AP: { N: form(c, SECRET), D: form(c, SECRET) } })],
    ['a field', () => annotated({ Subtype: 'Widget', FT: 'Ch', V: string, DV: string, TU: string, Opt: [string] })],
    ['an unapplied redaction mark', () => ({ ...annotated({ Subtype: 'Redact' }), content: showing('Prescott') })],
  ])('takes a name out of %s, and leaves the page as text', async (_, describe) => {
    const { bytes, removed } = await redactPage(describe);
    expect(await everythingIn(bytes)).not.toMatch(/Prescott/i);
    expect(await selectableText(bytes)).toContain(KEPT);
    expect(removed.join()).not.toContain('pictures');
  });

  it('edits a form once for all the pages that show it', async () => {
    const { bytes, removed } = await redactPage(
      (c) => ({ content: '/A Do', resources: { XObject: { A: form(c, SECRET) } } }),
      2,
    );
    expect((await selectableText(bytes, 1)).split(/\s+/)).toEqual(expect.arrayContaining(['Ask', '[PERSON]', 'today']));
    expect(removed).toEqual([]);
  });

  it('knows a field by its name', async () => {
    const { bytes, counts } = await redactPage(() =>
      annotated({ Subtype: 'Widget', FT: 'Tx', T: PDFString.of('ssn'), V: PDFString.of('287439420') }),
    );
    expect(await selectableText(bytes)).toContain('[US_SSN]');
    expect(counts).toEqual({ US_SSN: 1 });
  });

  it.each([
    ['as it is', undefined, '[DATE_OF_BIRTH]'],
    ['in another format', 'BT /F 12 Tf 9 40 Td (4 March 61) Tj ET', '[DATE_OF_BIRTH]'],
  ])('takes out a short value that a field shows %s', async (_, appearance, expected) => {
    const field = { Subtype: 'Widget', FT: 'Tx', T: PDFString.of('birth'), V: PDFString.of('3/4/61') };
    const { bytes } = await redactPage((c) =>
      annotated({ ...field, ...(appearance && { AP: { N: form(c, appearance) } }) }),
    );
    const text = await selectableText(bytes);
    expect(text.replace(KEPT, '').trim()).toBe(expected);
  });

  const beside = at(10, 80, 'SSN:') + at(10, 60, 'Order:') + at(90, 82, '287439420') + at(90, 60, '123456780');
  it.each([
    ['beside their labels', beside],
    ['on a turned page', `0 1 -1 0 200 0 cm ${beside}`],
    [
      'on blanks in one line',
      at(10, 80, 'Order ____________ SSN ____________') +
        at(10, 50, 'Sign here') +
        at(42, 81, '123456780') +
        at(135, 81, '287439420'),
    ],
    ['under their labels', at(10, 85, 'SSN') + at(10, 55, 'Order') + at(12, 72, '287439420') + at(12, 42, '123456780')],
  ])('knows values that were filled in later, %s', async (_, content) => {
    const text = await selectableText((await redactPage(() => ({ content }))).bytes);
    expect(text).not.toContain('287439420');
    expect(text).toContain('[US_SSN]');
    expect(text).toContain('123456780');
  });

  it('shows prose in two columns to the detector only once', async () => {
    const column = (x: number) => at(x, 80, 'It was late in the day when') + at(x, 68, 'they came to the river');
    const find = jest.fn(scanner.find);
    await detectDocument(
      { bytes: await makePdf(() => ({ content: column(10) + column(160) })) },
      { scanner: { find } },
    );
    expect(find.mock.calls.flat(2)).toHaveLength(1);
  });

  const wrongMap = '1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <41> <7A> <0042> endbfrange';
  it.each<[string, (context: PDFContext) => PageSpec]>([
    [
      'a pattern',
      (c) => ({
        content: '/Pattern cs /P scn 0 0 300 100 re f',
        resources: {
          Pattern: { P: form(c, SECRET, { PatternType: 1, PaintType: 1, TilingType: 1, XStep: 300, YStep: 100 }) },
        },
      }),
    ],
    [
      'a soft mask',
      (c) => ({
        content: '/G gs 0 0 300 100 re f',
        resources: {
          ExtGState: { G: { SMask: { S: 'Alpha', G: form(c, SECRET, { Group: { S: 'Transparency' } }) } } },
        },
      }),
    ],
    [
      'a font with a wrong map',
      (c) => ({
        content: SECRET.replace('/F', '/W'),
        resources: { Font: { ...FONTS, W: { ...FONTS.F, ToUnicode: c.register(c.stream(wrongMap)) } } },
      }),
    ],
  ])('makes a picture of a page with a name in %s', async (_, describe) => {
    const { bytes } = await redactPage(describe);
    expect(await everythingIn(bytes)).not.toContain('Prescott');
    expect(await visibleText(bytes)).toMatch(new RegExp(`^Ask (?!.*Prescott).*today.*${KEPT}`));
    expect(await selectableText(bytes)).toContain(KEPT);
  });

  it.each([
    ['an inline image', (hex: string) => `300 0 0 100 0 0 cm BI /W 900 /H 300 /BPC 8 /CS /G /F /AHx ID ${hex}> EI`],
    [
      'a picture under a box',
      (hex: string) => `q 300 0 0 100 0 0 cm BI /W 900 /H 300 /BPC 8 /CS /G /F /AHx ID ${hex}> EI Q 0 65 300 20 re f`,
    ],
    [
      'a scan in strips',
      (hex: string) =>
        Array.from(
          { length: 30 },
          (_, row) =>
            `q 300 0 0 ${10 / 3} 0 ${100 - ((row + 1) * 10) / 3} cm BI /W 900 /H 10 /BPC 8 /CS /G /F /AHx ID ${hex.slice(row * 18_000, (row + 1) * 18_000)}> EI Q`,
        ).join('\n'),
    ],
  ])('paints over a name in %s', async (_, draw) => {
    const pixels = await (await pictureOf(NAME)).greyscale().raw().toBuffer();
    const { bytes, counts } = await redactPage(() => ({ content: draw(pixels.toString('hex')) }));
    expect(counts.PERSON).toBeGreaterThan(0);
    expect(await detectDocument({ bytes }, { scanner })).toEqual([]);
    expect(await visibleText(bytes)).toContain(KEPT);
  });

  const inline = (pixels: Buffer, width: number, height: number) =>
    `BI /W ${width} /H ${height} /BPC 8 /CS /G /F /AHx ID ${pixels.toString('hex')}> EI`;

  it.each([
    ['mirrored', '300 0 0 -100 0 100 cm', 900, 300],
    ['squeezed', '300 0 0 100 0 0 cm', 2400, 150],
  ])('reads a picture that is stored %s', async (how, placement, width, height) => {
    const picture = (await pictureOf(`Ask ${NAME}`)).flip(how === 'mirrored').resize(width, height, { fit: 'fill' });
    const pixels = await picture.greyscale().raw().toBuffer();
    const { bytes, counts } = await redactPage(() => ({ content: `${placement} ${inline(pixels, width, height)}` }));
    expect(counts).toEqual({ PERSON: 1 });
    expect(await visibleText(bytes)).toMatch(new RegExp(`^(?!.*(?:Victor|Prescott)).*${KEPT}`));
  });

  it('knows a value that was typed onto a scan by the label in the scan', async () => {
    const scan = inline(await (await pictureOf('Your SSN', 'Order')).greyscale().raw().toBuffer(), 900, 300);
    const content = `q 300 0 0 100 0 0 cm ${scan} Q ${at(90, 70, '287439420') + at(90, 50, '123456780')}`;
    expect(await selectableText((await redactPage(() => ({ content }))).bytes)).toMatch(/^123456780\D*\[US_SSN\]$/);
  });

  it('takes out letters that are drawn as shapes, even under a box', async () => {
    const pixels = await (await pictureOf(`Ask ${NAME}`)).greyscale().raw().toBuffer();
    const dots = [...pixels].flatMap((shade, at) =>
      shade < 128 ? `${at % 900} ${300 - Math.floor(at / 900)} 1 1 re` : [],
    );
    const { bytes, counts, removed } = await redactPage(() => ({
      content: `0.333 0 0 0.333 0 0 cm ${dots.join(' ')} f 0 0 900 300 re f`,
    }));
    expect([counts, removed]).toEqual([{ PERSON: 1 }, []]);
    expect((await everythingIn(bytes)).match(/1 1 re/g)!.length).toBeLessThan(dots.length / 3);
  });

  it('strips the metadata of a JPEG', async () => {
    const jpeg = await (
      await pictureOf(KEPT)
    )
      .withExif({ IFD0: { Artist: NAME } })
      .jpeg()
      .toBuffer();
    const entries = {
      Subtype: 'Image',
      Width: 900,
      Height: 300,
      BitsPerComponent: 8,
      ColorSpace: 'DeviceRGB',
      Filter: 'DCTDecode',
    };
    const pdf = await makePdf((c) => ({
      content: '300 0 0 100 0 0 cm /I Do',
      resources: { XObject: { I: c.register(c.stream(Buffer.concat([jpeg, Buffer.from(NAME)]), entries)) } },
    }));
    const { bytes } = await redact('a.pdf', pdf);
    expect(bytes.includes('Prescott')).toBe(false);
    expect(await visibleText(bytes)).toBe(KEPT);
  });

  it('makes a picture of every page when asked to', async () => {
    const { bytes } = await redact('a.pdf', await makePdf(() => ({ content: `${SECRET} ${KEEP}` })), {
      rasterize: true,
    });
    expect(await everythingIn(bytes)).toContain('/Subtype /Image');
    expect(await selectableText(bytes)).toMatch(new RegExp(`^Ask\\s+today\\s+${KEPT}\\s+\\[PERSON\\]$`));
  });

  it('reports progress and places by page', async () => {
    const onProgress = jest.fn();
    const bytes = await makePdf(() => ({ content: SECRET }), { pages: 2 });
    const entities = await detectDocument({ bytes }, { scanner, onProgress });
    expect(entities).toMatchObject([1, 2].map((page) => ({ text: NAME, start: 4, place: { page } })));
    expect(onProgress.mock.calls).toEqual([
      [1, 2],
      [2, 2],
    ]);
  });

  it('asks for a password, and returns a file that needs none', async () => {
    const pdf = await makePdf(() => ({ content: SECRET }), { password: 'sésame' });
    await expect(redact('a.pdf', pdf)).rejects.toMatchObject({ code: 'password-required' });
    await expect(redact('a.pdf', pdf, { password: 'no' })).rejects.toMatchObject({ code: 'password-wrong' });
    expect(await selectableText((await redact('a.pdf', pdf, { password: 'sésame' })).bytes)).toContain('[PERSON]');
  });

  it('refuses a file that is cut short or past a limit', async () => {
    const pdf = await makePdf(() => ({ content: SECRET }), { pages: 3 });
    await expect(redact('a.pdf', pdf.subarray(0, -40))).rejects.toMatchObject({ code: 'corrupt' });
    await expect(redact('a.pdf', pdf, { limits: { pages: 2 } })).rejects.toThrow('2 pages');
    await expect(redact('a.pdf', pdf, { limits: { unpackedBytes: 50 } })).rejects.toThrow('50 bytes');
    const huge = await makePdf(() => ({ content: 'BI /W 99999 /H 99999 /F /Fl ID x EI' }));
    await expect(redact('a.pdf', huge)).rejects.toThrow('pixels');
  });

  it('redacts or refuses any jumble of operators', async () => {
    const token = fc.constantFrom(
      SECRET,
      ...`q Q cm BT ET Tf Tj TJ ' " Td Do re f m c BI ID EI BDC /F /X 0 12 -1 [ ] << >> ( ) < % \n`.split(' '),
    );
    const property = fc.asyncProperty(fc.array(token, { maxLength: 25, size: 'max' }), async (tokens) => {
      const result = await redact('a.pdf', await makePdf(() => ({ content: tokens.join(' ') }))).catch(
        (error: unknown) => error,
      );
      if (result instanceof DocumentError) return;
      expect(result).toHaveProperty('bytes');
      expect(await selectableText((result as { bytes: Buffer }).bytes)).not.toContain(NAME);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

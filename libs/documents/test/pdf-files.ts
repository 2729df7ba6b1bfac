import { decodePDFRawStream, type PDFContext, PDFDocument, PDFName, PDFParser, PDFRawStream } from '@cantoo/pdf-lib';
import { readWords } from '../src/image/read-words';
import { readPageText } from '../src/pdf/page-text';
import { PdfiumDocument } from '../src/pdf/pdfium';

type Entries = NonNullable<Parameters<PDFContext['stream']>[1]>;

export const FONTS = { F: { Type: 'Font', Subtype: 'Type1', BaseFont: 'Helvetica' } };
export const PAGE_BOX = [0, 0, 300, 100];

export interface PageSpec {
  content: string;
  resources?: Entries;
  page?: Entries;
  catalog?: Entries;
}

export function showing(...lines: string[]): string {
  return `BT /F 12 Tf 20 TL 10 90 Td ${lines.map((line) => `(${line}) '`).join(' ')} ET`;
}

export const at = (x: number, y: number, text: string) => `BT /F 10 Tf ${x} ${y} Td (${text}) Tj ET `;

/** A PDF whose pages are all alike, or alike but for their `contents`. */
export async function makePdf(
  describe: (context: PDFContext) => PageSpec,
  {
    contents,
    pages = contents?.length ?? 1,
    password,
  }: { contents?: string[]; pages?: number; password?: string } = {},
): Promise<Buffer> {
  const document = await PDFDocument.create({ updateMetadata: false });
  const { context } = document;
  const { content, resources, page, catalog } = describe(context);
  const Contents = context.register(context.stream(content));
  const entries = context.obj({ MediaBox: PAGE_BOX, Contents, Resources: { Font: FONTS, ...resources }, ...page });
  for (let count = 0; count < pages; count++) {
    const { node } = document.addPage();
    for (const [key, value] of entries.entries()) node.set(key, value);
    if (contents) node.set(PDFName.of('Contents'), context.register(context.stream(contents[count]!)));
  }
  for (const [key, value] of context.obj({ ...catalog }).entries()) document.catalog.set(key, value);
  if (password) document.encrypt({ userPassword: password, ownerPassword: `${password}!` });
  return Buffer.from(await document.save({ updateFieldAppearances: false }));
}

export function selectableText(pdf: Buffer, index = 0): Promise<string> {
  return PdfiumDocument.use(pdf, undefined, (document) => document.page(index, readPageText).text);
}

export async function visibleText(pdf: Buffer): Promise<string> {
  const raster = await PdfiumDocument.use(pdf, undefined, (document) =>
    document.page(0, (page) => page.render(page.size[0] * 3, page.size[1] * 3, 1)),
  );
  return (await readWords(raster)).words.map(({ text }) => text).join(' ');
}

/** Every object and every stream but the pictures, unpacked, with hexadecimal strings decoded. */
export async function everythingIn(pdf: Buffer): Promise<string> {
  const context = await PDFParser.forBytesWithOptions(pdf).parseDocument();
  const objects = context.enumerateIndirectObjects().map(([, object]) => {
    if (!(object instanceof PDFRawStream)) return object.toString();
    const isPicture = object.dict.has(PDFName.of('Width'));
    return (
      object.dict.toString() +
      Buffer.from(isPicture ? object.contents : decodePDFRawStream(object).decode()).toString('latin1')
    );
  });
  return objects
    .join('\n')
    .replace(/<([\da-f]+)>/gi, (_, hex: string) => Buffer.from(hex, 'hex').toString('latin1').replaceAll('\0', ''));
}

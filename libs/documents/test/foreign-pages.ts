import sharp from 'sharp';
import { typeset } from '../src/pdf/label-fonts';
import { PdfiumDocument } from '../src/pdf/pdfium';
import { makePdf } from './pdf-files';

const [WIDTH, HEIGHT] = [360, 140];

/** A page with lines in any script, in the fonts that Blotter brings for its labels. */
export function pageOf(lines: string[]): Promise<Buffer> {
  return makePdf((context) => {
    const set = lines.map((line) => typeset(line, context));
    return {
      content: `BT 20 TL 10 ${HEIGHT} Td ${set.map(({ key, shown }) => `/${key} 12 Tf ${shown} '`).join(' ')} ET`,
      resources: { Font: Object.fromEntries(set.map(({ key, font }) => [key, font])) },
      page: { MediaBox: [0, 0, WIDTH, HEIGHT] },
    };
  });
}

export async function scanOf(pdf: Buffer, degrees = 0): Promise<Buffer> {
  const { data, ...raw } = await PdfiumDocument.use(pdf, undefined, (document) =>
    document.page(0, (page) => page.render(WIDTH * 2, HEIGHT * 2, 3)),
  );
  return sharp(data, { raw }).rotate(degrees).png().toBuffer();
}

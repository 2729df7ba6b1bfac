import sharp, { type Sharp } from 'sharp';
import { readWords } from '../src/image/read-words';
import { toRaster } from '../src/image/raster';
import { PdfiumDocument } from '../src/pdf/pdfium';
import { makePdf, showing } from './pdf-files';

export const KEPT = 'The roof repair is covered';

/** Black lines of text on white. PDFium brings its own fonts, so the machine need have none. */
export function pictureOf(...lines: string[]): Promise<Sharp> {
  return pictureOfPage(showing(...lines));
}

export async function pictureOfPage(content: string): Promise<Sharp> {
  const pdf = await makePdf(() => ({ content }));
  const { data, ...raw } = await PdfiumDocument.use(pdf, undefined, (document) =>
    document.page(0, (page) => page.render(900, 300, 3)),
  );
  return sharp(await sharp(data, { raw }).png().toBuffer());
}

export async function wordsIn(image: Buffer, page = 0): Promise<string> {
  const words = await readWords(await toRaster(sharp(image, { page }).toColourspace('srgb')));
  return words.map(({ text }) => text).join(' ');
}

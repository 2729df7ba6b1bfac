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

/** A drawn head on a blue ground, shaded enough to pass for a photograph. */
export function portrait(): Sharp {
  const eye = (x: number) => `<ellipse cx="${x}" cy="186" rx="26" ry="16" fill="#b98468"/>
    <ellipse cx="${x}" cy="188" rx="16" ry="7" fill="#eee"/><circle cx="${x}" cy="187" r="7" fill="#321"/>
    <path d="M${x - 22} 168q22 -12 44 0" stroke="#321" stroke-width="6" fill="none"/>`;
  const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="440">
    <radialGradient id="skin"><stop offset=".4" stop-color="#ecbe9f"/><stop offset="1" stop-color="#b07a5c"/></radialGradient>
    <rect width="400" height="440" fill="#9bc"/><rect x="165" y="270" width="70" height="90" fill="#a87458"/>
    <ellipse cx="200" cy="450" rx="170" ry="110" fill="#234"/><ellipse cx="200" cy="165" rx="95" ry="100" fill="#321"/>
    <ellipse cx="200" cy="205" rx="80" ry="102" fill="url(#skin)"/>${eye(166)}${eye(234)}
    <path d="M195 190l-12 42q17 10 34 0l-12 -42" fill="#d09c7e"/><path d="M186 232q14 8 28 0" stroke="#643" stroke-width="4" fill="none"/>
    <ellipse cx="200" cy="262" rx="28" ry="9" fill="#b55"/><path d="M172 261q28 5 56 0" stroke="#522" stroke-width="3" fill="none"/></svg>`;
  return sharp(Buffer.from(drawing)).removeAlpha().blur(2);
}

export async function wordsIn(image: Buffer, page = 0): Promise<string> {
  const { words } = await readWords(await toRaster(sharp(image, { page }).toColourspace('srgb')));
  return words.map(({ text }) => text).join(' ');
}

import { readFileSync } from 'node:fs';
import { prepareZXingModule, readBarcodes } from 'zxing-wasm/reader';
import { boundsOf, type Box, grown, sizeOf } from '../core/geometry.js';
import { greyOf } from './ink.js';
import { asGreymap, type Raster } from './raster.js';

const MAX_PIXELS = 9_000_000;
const MIN_SIDE = 21;
const MARGIN = 0.08;

/** A QR code or barcode. */
export interface Code {
  text: string;
  box: Box;
}

let isPrepared = false;

export async function readCodes(picture: Raster): Promise<Code[]> {
  if (Math.min(picture.width, picture.height) < MIN_SIDE) return [];
  if (!isPrepared) {
    // Otherwise it would download this.
    const { buffer } = new Uint8Array(readFileSync(require.resolve('zxing-wasm/reader/zxing_reader.wasm')));
    prepareZXingModule({ overrides: { wasmBinary: buffer } });
    isPrepared = true;
  }
  const scale = Math.min(1, Math.sqrt(MAX_PIXELS / (picture.width * picture.height)));
  const found = await readBarcodes(asGreymap(await greyOf(picture, scale)), { textMode: 'Plain' });
  return found.flatMap(({ isValid, text, position: { topLeft, topRight, bottomLeft, bottomRight } }) => {
    const box = boundsOf([topLeft, topRight, bottomLeft, bottomRight].map(({ x, y }) => [x / scale, y / scale]));
    return isValid ? { text, box: grown(box, MARGIN * Math.max(...sizeOf(box))) } : [];
  });
}

/** That of a North American driving licence holds the whole card, under field codes that no detector knows. */
export const isLicence = ({ text }: Code): boolean => /^@[^]{0,8}(?:ANSI |AAMVA)/.test(text);

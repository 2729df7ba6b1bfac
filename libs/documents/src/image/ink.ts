import { type Raster, toRaster, toSharp } from './raster.js';

/** The ground at a point is the median of 15 by 15 samples, 10 pixels apart: wider than any letter's stroke. */
const SAMPLE_STEP = 10;
const SAMPLES = 15;
/** Paper grain and JPEG noise stay below this share of the possible contrast. */
const NOISE = 0.05;
const GAIN = 1.3;
/** Grain stays within so many times its median. OCR would spend minutes on the specks of a grainy photograph. */
const GRAIN_SPREAD = 4;
/** A greater difference is a pattern, such as a table's stripes, and there may be text on it. */
const MAX_GRAIN = 20;

/** A picture in grey, resized by `scale`. */
export function greyOf(picture: Raster, scale: number): Promise<Raster> {
  const solid = picture.channels === 4 ? withoutVeil(picture) : picture;
  let image = toSharp(solid);
  // Light ink on a transparent ground is meant for a dark page.
  if (picture.channels === 4) image = image.flatten({ background: isLight(solid) ? '#000' : '#fff' });
  const [width, height] = [Math.round(picture.width * scale), Math.round(picture.height * scale)];
  return toRaster(image.resize(width, height, { fit: 'fill' }).toColourspace('b-w'));
}

/** Turns a grey page, in place, into dark ink on white, whatever its shadows and banners. */
export async function toInk(page: Raster): Promise<Raster> {
  const { width, height } = page;
  const samplesIn = (side: number) => Math.max(SAMPLES, Math.round(side / SAMPLE_STEP));
  const [columns, rows] = [samplesIn(width), samplesIn(height)];
  const samples = await toRaster(toSharp(page).resize(columns, rows, { fit: 'fill', kernel: 'nearest' }));
  const medians = await toRaster(toSharp(samples).median(SAMPLES));
  const ground = await toRaster(toSharp(medians).resize(width, height, { fit: 'fill', kernel: 'linear' }));
  samples.data.forEach((shade, at) => (samples.data[at] = Math.min(MAX_GRAIN, Math.abs(shade - medians.data[at]!))));
  const grain = await toRaster(toSharp(samples).median(SAMPLES));
  const shades = shadeTable();
  const columnOf = Uint16Array.from({ length: width }, (_, x) => (x * columns) / width);
  const [pixels, grounds, grains] = [page.data, ground.data, grain.data];
  for (let y = 0, at = 0; y < height; y++) {
    const grainRow = Math.floor((y * rows) / height) * columns;
    for (let x = 0; x < width; x++, at++) {
      const shade = pixels[at]!;
      const usual = grounds[at]!;
      const isGrain = Math.abs(shade - usual) <= GRAIN_SPREAD * grains[grainRow + columnOf[x]!]!;
      pixels[at] = isGrain ? 255 : shades[(usual << 8) | shade]!;
    }
  }
  return page;
}

let table: Uint8ClampedArray | undefined;

/** By ground and shade: how far the shade goes from the ground towards black or towards white. */
export function shadeTable(): Uint8ClampedArray {
  return (table ??= Uint8ClampedArray.from({ length: 1 << 16 }, (_, index) => {
    const [ground, shade] = [index >> 8, index & 255];
    const room = Math.max(shade < ground ? ground : 255 - ground, shade < ground ? 96 : 160);
    return 255 * (1 - GAIN * (Math.abs(shade - ground) / room - NOISE));
  }));
}

/** What is evenly translucent may hardly show, but is all there. The soft edges of letters stay soft. */
function withoutVeil(picture: Raster): Raster {
  const { data } = picture;
  const row = 4 * picture.width;
  let solid: Buffer | undefined;
  for (let at = row + 3; at < data.length; at += 4) {
    const alpha = data[at]!;
    if (alpha > 0 && alpha < 128 && alpha === data[at - 4] && alpha === data[at - row])
      (solid ??= Buffer.from(data))[at] = 255;
  }
  return solid ? { ...picture, data: solid } : picture;
}

/** Whether the pixels that show are mostly light. */
function isLight({ data }: Raster): boolean {
  let balance = 0;
  for (let at = 0; at < data.length; at += 4) if (data[at + 3]! >= 128) balance += data[at + 1]! - 160;
  return balance > 0;
}

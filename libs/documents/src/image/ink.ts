import { type Raster, toRaster, toSharp } from './raster.js';

/** The ground at a point is the median of 15 by 15 samples, 10 pixels apart: wider than any letter's stroke. */
const SAMPLE_STEP = 10;
const SAMPLES = 15;
/** Paper grain and JPEG noise stay below this share of the possible contrast. */
const NOISE = 0.05;
const GAIN = 1.3;

/** A picture as dark ink on white, whatever its colours, shadows and banners, resized by `scale`. */
export async function inkOf(picture: Raster, scale: number): Promise<Raster> {
  let image = toSharp(picture);
  // Light ink on a transparent ground is meant for a dark page.
  if (picture.channels === 4) image = image.flatten({ background: isLight(picture) ? '#000' : '#fff' });
  const [width, height] = [Math.round(picture.width * scale), Math.round(picture.height * scale)];
  const page = await toRaster(image.resize(width, height, { fit: 'fill' }).toColourspace('b-w'));

  const [columns, rows] = [width, height].map((side) => Math.max(SAMPLES, Math.round(side / SAMPLE_STEP)));
  const samples = await toRaster(toSharp(page).resize(columns, rows, { fit: 'fill', kernel: 'nearest' }));
  const medians = await toRaster(toSharp(samples).median(SAMPLES));
  const ground = await toRaster(toSharp(medians).resize(width, height, { fit: 'fill', kernel: 'linear' }));
  const shades = shadeTable();
  for (let at = 0; at < page.data.length; at++) page.data[at] = shades[(ground.data[at]! << 8) | page.data[at]!]!;
  return page;
}

let table: Uint8ClampedArray | undefined;

/** By ground and shade: how far the shade goes from the ground towards black or towards white. */
function shadeTable(): Uint8ClampedArray {
  return (table ??= Uint8ClampedArray.from({ length: 1 << 16 }, (_, index) => {
    const [ground, shade] = [index >> 8, index & 255];
    const room = Math.max(shade < ground ? ground : 255 - ground, shade < ground ? 96 : 160);
    return 255 * (1 - GAIN * (Math.abs(shade - ground) / room - NOISE));
  }));
}

/** Whether the pixels that show are mostly light. */
function isLight({ data }: Raster): boolean {
  let balance = 0;
  for (let at = 0; at < data.length; at += 4) if (data[at + 3]! >= 128) balance += data[at + 1]! - 160;
  return balance > 0;
}

import sharp, { type Sharp } from 'sharp';
import type { Box } from '../core/geometry.js';

// One file at a time has this process to itself, and libvips' cache would only hold its pixels for longer.
sharp.cache(false);
sharp.concurrency(1);

/** Eight bits a sample: grey, RGB or RGBA. */
export interface Raster {
  data: Buffer;
  width: number;
  height: number;
  channels: 1 | 2 | 3 | 4;
}

/** The whole pixels that a box touches. */
export function clamped(box: Box, { width, height }: Pick<Raster, 'width' | 'height'>): Box {
  const within = (value: number, limit: number) => Math.min(Math.max(value, 0), limit);
  return {
    left: within(Math.floor(box.left), width),
    top: within(Math.floor(box.top), height),
    right: within(Math.ceil(box.right), width),
    bottom: within(Math.ceil(box.bottom), height),
  };
}

/** Fills a box opaquely with one shade of grey. */
export function fill(raster: Raster, box: Box, shade = 0): void {
  const { data, width, channels } = raster;
  const { left, top, right, bottom } = clamped(box, raster);
  const pixel = Buffer.alloc(channels, shade).fill(255, channels % 2 === 0 ? channels - 1 : channels);
  for (let y = top; y < bottom && left < right; y++)
    data.fill(pixel, (y * width + left) * channels, (y * width + right) * channels);
}

/** A copy of a grey raster that is white everywhere but in the boxes. */
export function blankOutside(raster: Raster, boxes: readonly Box[]): Raster {
  const data = Buffer.alloc(raster.data.length, 255);
  for (const box of boxes) {
    const { left, top, right, bottom } = clamped(box, raster);
    for (let row = top * raster.width; row < bottom * raster.width; row += raster.width) {
      raster.data.copy(data, row + left, row + left, row + right);
    }
  }
  return { ...raster, data };
}

export function toSharp({ data, width, height, channels }: Raster, pageHeight?: number): Sharp {
  const image = sharp(data, { raw: { width, height, channels, pageHeight }, limitInputPixels: false });
  return channels === 1 ? image.toColourspace('b-w') : image;
}

export async function toRaster(image: Sharp): Promise<Raster> {
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height, channels: info.channels };
}

/** Rows of one bit a pixel, with 1 for white, if the picture holds nothing but black and white. */
export function packBilevel({ data, width, height, channels }: Raster): Buffer | undefined {
  if (channels !== 1) return undefined;
  const stride = Math.ceil(width / 8);
  const bits = Buffer.alloc(stride * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const shade = data[y * width + x];
      if (shade === 255) bits[y * stride + (x >> 3)]! |= 0x80 >> (x & 7);
      else if (shade !== 0) return undefined;
    }
  }
  return bits;
}

/** A grey raster as a PGM file. */
export function asGreymap({ data, width, height }: Raster): Buffer {
  return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), data]);
}

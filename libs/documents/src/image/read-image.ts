import sharp, { type Metadata, type SharpOptions } from 'sharp';
import { PageFlow } from '../core/layout/page-flow.js';
import { corrupt, tooLarge } from '../document-error.js';
import type { Format, Job } from '../format.js';
import { type InspectedPicture, inspectPicture, pictureKey } from './inspect-picture.js';
import { fill, type Raster, toRaster, toSharp } from './raster.js';
import { resolutionRatio, TiffWriter } from './tiff.js';

const QUALITY = 90;
const DEFAULT_DPI = 72;
/** A pixel fainter than this shows nothing, but its colour is still in the file. */
const MIN_ALPHA = 8;

/** PNG, JPEG, TIFF, WebP and GIF. The result is encoded anew from pixels, so nothing else can come along. */
export const readImage: Format = async (bytes, job) => {
  const file = await ImageFile.open(bytes, job);
  const key = pictureKey(bytes);
  const pictures: InspectedPicture[] = [];
  const flow = new PageFlow(job);
  for (let page = 0; page < file.pages; page++) {
    pictures.push(await inspectPicture(job, `${key}${page}`, { page: page + 1 }, () => file.page(page), flow));
    job.progress(page + 1, file.pages);
  }
  flow.end();
  file.release();

  return async () => {
    const result = await file.encode((page, index) => pictures[index]!.boxes.forEach((box) => fill(page, box)));
    const resultKey = pictureKey(result);
    pictures.forEach((picture, page) => picture.written(`${resultKey}${page}`));
    return result;
  };
};

class ImageFile {
  /** Every frame, one below the other. The pages of a TIFF may differ in size, and are decoded one at a time. */
  private frames?: Raster;

  private constructor(
    private readonly bytes: Buffer,
    private readonly job: Job,
    private readonly headers: readonly [Metadata, ...Metadata[]],
  ) {}

  static async open(bytes: Buffer, job: Job): Promise<ImageFile> {
    const { limits } = job;
    const header = (page: number) => orCorrupt(() => sharp(bytes, { page, limitInputPixels: false }).metadata());
    const headers: [Metadata, ...Metadata[]] = [await header(0)];
    const { format, pages = 1, exif, xmp, iptc, comments } = headers[0];
    if (pages > limits.pages) throw tooLarge('pages', limits.pages);
    while (format === 'tiff' && headers.length < pages) headers.push(await header(headers.length));
    for (const { width, height } of headers) {
      if (width * height * (pages / headers.length) > limits.pixels) throw tooLarge('pixels', limits.pixels);
    }
    if (!job.readingBack && (exif ?? xmp ?? iptc ?? comments)) job.removed('picture metadata');
    if (format === 'png' && bytes.subarray(0, bytes.indexOf('IDAT')).includes('acTL'))
      job.removed('PNG animation frames');
    return new ImageFile(bytes, job, headers);
  }

  get pages(): number {
    return this.headers[0].pages ?? 1;
  }

  async page(index: number): Promise<Raster> {
    if (this.headers[0].format === 'tiff') return this.decode(this.headers[index]!, { page: index });
    const frames = (this.frames ??= await this.decode(this.headers[0], { animated: this.pages > 1 }));
    const size = frames.data.length / this.pages;
    return {
      ...frames,
      height: frames.height / this.pages,
      data: frames.data.subarray(index * size, (index + 1) * size),
    };
  }

  release(): void {
    this.frames = undefined;
  }

  async encode(paint: (page: Raster, index: number) => void): Promise<Buffer> {
    const { format, delay, loop, density, chromaSubsampling } = this.headers[0];
    const tiff = new TiffWriter();
    for (let index = 0; index < this.pages; index++) {
      const page = await this.page(index);
      paint(page, index);
      const dpi = this.headers[index]?.density ?? DEFAULT_DPI;
      if (format === 'tiff') tiff.addPage(page, dpi, dpi / (await orCorrupt(() => resolutionRatio(this.bytes))));
    }
    if (!this.frames) return tiff.finish();

    const image = toSharp(this.frames, this.pages > 1 ? this.frames.height / this.pages : undefined);
    this.release();
    if (density) image.withDensity(density);
    if (format === 'jpeg')
      image.jpeg({ quality: QUALITY, chromaSubsampling: chromaSubsampling === '4:4:4' ? '4:4:4' : '4:2:0' });
    else if (format === 'gif') image.gif({ delay, loop, dither: 0, effort: 1, keepDuplicateFrames: true });
    else if (format === 'webp')
      image.webp({ delay, loop, quality: QUALITY, effort: 1, lossless: this.bytes.subarray(0, 1024).includes('VP8L') });
    else image.png();
    return image.toBuffer();
  }

  private async decode({ channels, hasAlpha }: Metadata, options: SharpOptions): Promise<Raster> {
    // A document places its pictures by their stored pixels, whatever their EXIF says.
    const autoOrient = !this.job.embedded && !options.animated;
    const image = sharp(this.bytes, { ...options, autoOrient, failOn: 'error', limitInputPixels: false });
    const raster = await orCorrupt(() => toRaster(image.toColourspace(channels === 1 && !hasAlpha ? 'b-w' : 'srgb')));
    const { data } = raster;
    for (let at = 0; raster.channels === 4 && at < data.length; at += 4) {
      if (data[at + 3]! < MIN_ALPHA) data[at] = data[at + 1] = data[at + 2] = data[at + 3] = 0;
    }
    return raster;
  }
}

async function orCorrupt<T>(decode: () => T | Promise<T>): Promise<T> {
  try {
    return await decode();
  } catch {
    throw corrupt('image');
  }
}

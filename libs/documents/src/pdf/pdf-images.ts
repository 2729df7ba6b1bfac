import { PDFBool, type PDFContext, type PDFDict, PDFRawStream, PDFRef } from '@cantoo/pdf-lib';
import {
  type Box,
  IDENTITY,
  type Matrix,
  multiply,
  overlaps,
  scaled,
  transformed,
  UNIT_SQUARE,
} from '../core/geometry.js';
import type { Layout } from '../core/layout/pieces.js';
import { PageFlow } from '../core/layout/page-flow.js';
import { tooLarge } from '../document-error.js';
import type { Job, Place } from '../format.js';
import { type InspectedPicture, inspectPicture, pictureKey } from '../image/inspect-picture.js';
import { fill, packBilevel, type Raster, toRaster, toSharp } from '../image/raster.js';
import { layOutWords } from '../image/word-layout.js';
import { withoutJpegMetadata } from './jpeg-segments.js';
import { flateStream, get, itemsOf, keepOnly, name, numberAt, textAt, textOf } from './objects.js';
import type { PdfiumDocument } from './pdfium.js';
import type { ScratchPages } from './scratch-pages.js';

const IMAGE_KEYS =
  'Type Subtype Width Height ColorSpace BitsPerComponent Filter DecodeParms Decode ImageMask Mask SMask SMaskInData Matte Interpolate Intent OC';
const JPEG_QUALITY = 85;
/** OCR copes with letters that are up to so many times too wide or too narrow. Past the second, it is a gradient or a rule. */
const MAX_STRETCH = 1.4;
const ABSURD_STRETCH = 16;
/** Between the unit square with y upwards and that with y downwards. */
const FLIP: Matrix = [1, 0, 0, -1, 0, 1];

interface PdfImage {
  stream: PDFRawStream;
  width: number;
  height: number;
  scratchPage: number;
  isSoftMask: boolean;
  /** Its masks, or the pictures that it masks. Either side may hold the shapes of the letters. */
  partners: PdfImage[];
  /** What to paint over, as fractions of its width and height from the top left. */
  areas: Box[];
  /** As it was read, with the way from those pixels to such fractions. */
  picture?: InspectedPicture & { toFractions: Matrix };
  /** Its stream may hold more than its pixels, so it is written anew from those. */
  distrusted: boolean;
}

/** Each picture of a PDF is read by itself, so that it does not matter what clips, covers or masks it on the page. */
export class PdfImages {
  private readonly images = new Map<PDFRef, PdfImage>();
  /** The pictures may be the pages of a scan. */
  readonly flow: PageFlow;

  constructor(
    private readonly context: PDFContext,
    private readonly scratch: ScratchPages,
    private readonly job: Job,
  ) {
    this.flow = new PageFlow(job);
  }

  add(ref: PDFRef, isSoftMask = false): PdfImage | undefined {
    const stored = this.context.lookup(ref);
    if (this.images.has(ref) || !(stored instanceof PDFRawStream)) return this.images.get(ref);
    const { dict, contents } = stored;
    keepOnly(dict, IMAGE_KEYS);
    const [width = 1, height = 1] = ['Width', 'Height'].map((key) => Math.max(1, Math.floor(numberAt(dict, key) ?? 1)));
    if (width * height > this.job.limits.pixels) throw tooLarge('pixels', this.job.limits.pixels);

    const filters = filtersOf(dict);
    const bytes = Buffer.from(contents.buffer, contents.byteOffset, contents.length);
    const isPlainJpeg = filters === 'DCTDecode' && bytes[0] === 0xff;
    const distrusted =
      (filters.includes('DCT') && !isPlainJpeg) ||
      (filters.includes('JPX') && ['xml ', 'uuid'].some((box) => bytes.includes(box)));
    const stream = isPlainJpeg ? PDFRawStream.of(dict, withoutJpegMetadata(bytes)) : stored;
    this.context.assign(ref, stream);
    const scratchPage = this.addScratchPage(ref, stream);
    const image: PdfImage = { stream, width, height, isSoftMask, distrusted, partners: [], areas: [], scratchPage };
    this.images.set(ref, image);

    for (const key of ['SMask', 'Mask']) {
      const maskRef = dict.get(name(key));
      const mask = maskRef instanceof PDFRef && this.add(maskRef, key === 'SMask');
      if (!mask) continue;
      image.partners.push(mask);
      mask.partners.push(image);
    }
    return image;
  }

  isOpaque(ref: PDFRef): boolean {
    const image = this.images.get(ref);
    return image?.partners.length === 0 && !isStencil(image.stream.dict);
  }

  /** Reads a picture and its masks, unless an earlier page has. They may be stored mirrored or squeezed. */
  async inspect(ref: PDFRef, placement: Matrix | undefined, document: PdfiumDocument, place: Place): Promise<void> {
    const first = this.images.get(ref);
    for (const image of first ? [first, ...first.partners] : []) {
      if (image.picture) continue;
      const view = viewOf(image, placement ?? [image.width, 0, 0, image.height, 0, 0]);
      const load = () => {
        const raster = render({ ...image, ...view }, document, 1);
        // PDFium draws nothing for a stream that it cannot decode, though another reader might.
        image.distrusted ||= raster.data.every((shade) => shade === 255);
        return view.isMirrored ? toRaster(toSharp(raster).flip()) : raster;
      };
      const picture = await inspectPicture(this.job, keyOf(image.stream), place, load, this.flow);
      const toFractions = multiply([1 / view.width, 0, 0, 1 / view.height, 0, 0], view.isMirrored ? FLIP : IDENTITY);
      image.picture = { ...picture, toFractions };
    }
  }

  /** The text that was read in a picture, where a page shows it. */
  layOut(ref: PDFRef, placement: Matrix): Layout {
    const { words = [], toFractions = IDENTITY } = this.images.get(ref)?.picture ?? {};
    return layOutWords(words, multiply(toFractions, multiply(FLIP, placement)));
  }

  /** `area` is in the picture's own space: the unit square, with y upwards. */
  paint(ref: PDFRef, area: Box): void {
    if (overlaps(area, UNIT_SQUARE))
      this.images.get(ref)?.areas.push({ ...area, top: 1 - area.bottom, bottom: 1 - area.top });
  }

  async write(document: PdfiumDocument): Promise<void> {
    const areasOf = ({ areas, picture }: PdfImage) =>
      areas.concat(picture?.boxes.map((box) => transformed(box, picture.toFractions)) ?? []);
    for (const [ref, image] of this.images) {
      const areas = [image, ...image.partners].flatMap(areasOf);
      if (areas.length === 0 && !image.distrusted) continue;
      const { dict } = image.stream;
      const isGrey = image.isSoftMask || isStencil(dict) || textAt(dict, 'ColorSpace') === 'DeviceGray';
      const raster = render(image, document, isGrey ? 1 : 3);
      for (const area of areas) fill(raster, scaled(area, image.width, image.height), image.isSoftMask ? 255 : 0);
      const isLossy = /DCT|JPX/.test(filtersOf(dict));
      // A mask by colour key names colours that are no more.
      keepOnly(dict, `ImageMask SMask Interpolate OC ${image.partners.length > 0 ? 'Mask' : ''}`);
      const stream = await imageStream(raster, dict, isLossy);
      this.context.assign(ref, stream);
      image.picture?.written(keyOf(stream));
    }
  }

  private addScratchPage(ref: PDFRef, stream: PDFRawStream): number {
    const bare = stream.dict.clone();
    for (const key of ['SMask', 'Mask', 'OC', 'SMaskInData']) bare.delete(name(key));
    const isBare = bare.keys().length === stream.dict.keys().length;
    const Picture = isBare ? ref : this.context.register(PDFRawStream.of(bare, stream.contents));
    return this.scratch.add(UNIT_SQUARE, '/Picture Do', this.context.obj({ XObject: { Picture } }));
  }
}

/** The size at which a picture has the proportions that the page gives it, with as many pixels as before. */
function viewOf(
  { width, height }: PdfImage,
  [a, b, c, d]: Matrix,
): { width: number; height: number; isMirrored: boolean } {
  const stretch = Math.hypot(a, b) / width / (Math.hypot(c, d) / height);
  const degree = Math.max(stretch, 1 / stretch);
  const scale = degree > MAX_STRETCH && degree < ABSURD_STRETCH ? Math.sqrt(stretch) : 1;
  return { width: Math.ceil(width * scale), height: Math.ceil(height / scale), isMirrored: a * d < b * c };
}

function filtersOf(dict: PDFDict): string {
  return itemsOf(get(dict, 'Filter')).map(textOf).join();
}

function isStencil(dict: PDFDict): boolean {
  return get(dict, 'ImageMask') === PDFBool.True;
}

function keyOf({ dict, contents }: PDFRawStream): string {
  return `${pictureKey(contents)} ${['Width', 'ColorSpace', 'Decode'].map((key) => get(dict, key)?.toString()).join()}`;
}

function render({ scratchPage, width, height }: PdfImage, document: PdfiumDocument, channels: 1 | 3): Raster {
  return document.page(scratchPage, (page) => page.render(width, height, channels));
}

/** An image object for a raster, in the most compact form that suits it. */
export async function imageStream(colour: Raster, dict: PDFDict, isLossy: boolean): Promise<PDFRawStream> {
  const raster = asGreyIfPossible(colour);
  if (isStencil(dict)) raster.data.forEach((shade, at) => (raster.data[at] = shade < 128 ? 0 : 255));
  const bits = packBilevel(raster);
  const ColorSpace = isStencil(dict) ? undefined : raster.channels === 1 ? 'DeviceGray' : 'DeviceRGB';
  const entries = {
    Type: 'XObject',
    Subtype: 'Image',
    Width: raster.width,
    Height: raster.height,
    BitsPerComponent: bits ? 1 : 8,
    ColorSpace,
  };
  for (const [key, value] of dict.context.obj(entries).entries()) dict.set(key, value);
  if (bits || !isLossy) return flateStream(dict, bits ?? raster.data);
  dict.set(name('Filter'), name('DCTDecode'));
  return PDFRawStream.of(dict, withoutJpegMetadata(await toSharp(raster).jpeg({ quality: JPEG_QUALITY }).toBuffer()));
}

function asGreyIfPossible(raster: Raster): Raster {
  const { data, channels } = raster;
  if (channels !== 3) return raster;
  const grey = Buffer.allocUnsafe(data.length / 3);
  for (let at = 0; at < data.length; at += 3) {
    if (data[at] !== data[at + 1] || data[at] !== data[at + 2]) return raster;
    grey[at / 3] = data[at]!;
  }
  return { ...raster, data: grey, channels: 1 };
}

import { type PDFDict, type PDFRef, PDFString } from '@cantoo/pdf-lib';
import { centreOf, contains, multiply, sizeOf, union } from '../core/geometry.js';
import { operands } from './content-parser.js';
import { drawLabels } from './blot-page.js';
import { Canvas, type Canvases } from './canvas.js';
import { flateStream, name, unicodeMap } from './objects.js';
import type { Blot } from './page-text.js';
import { imageStream } from './pdf-images.js';
import type { PdfiumDocument, PdfiumPage } from './pdfium.js';

const DPI = 200;
const MAX_PIXELS = 16_000_000;
const IDENTITY_MAP = unicodeMap('<0000> <FFFF>', '1 beginbfrange <0000> <FFFF> <0000> endbfrange');

/** The size in pixels at which a page is read or kept as a picture. */
export function renderingSize(page: PdfiumPage): [width: number, height: number] {
  const [width, height] = page.size;
  const scale = Math.min(DPI / 72, Math.sqrt(MAX_PIXELS / (width * height)));
  return [Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale))];
}

/** Replaces pages by pictures of themselves, under which the text outside the blots can still be selected. */
export class Rasterizer {
  private readonly font: PDFRef;

  /** The document has its blots drawn and its pictures painted. */
  constructor(
    private readonly document: PdfiumDocument,
    private readonly canvases: Canvases,
  ) {
    const { context } = canvases;
    // A font whose codes are the characters themselves. It is never drawn, so it needs no glyphs.
    const BaseFont = 'Helvetica';
    const FontDescriptor = context.obj({
      Type: 'FontDescriptor',
      FontName: BaseFont,
      Flags: 4,
      FontBBox: [0, -200, 1000, 800],
      Ascent: 800,
      Descent: -200,
      CapHeight: 700,
      ItalicAngle: 0,
      StemV: 80,
    });
    const CIDSystemInfo = context.obj({ Supplement: 0 });
    CIDSystemInfo.set(name('Registry'), PDFString.of('Adobe'));
    CIDSystemInfo.set(name('Ordering'), PDFString.of('Identity'));
    const glyphs = context.obj({
      Type: 'Font',
      Subtype: 'CIDFontType2',
      BaseFont,
      CIDSystemInfo,
      DW: 1000,
      FontDescriptor: context.register(FontDescriptor),
    });
    const ToUnicode = context.register(flateStream(context.obj({}), IDENTITY_MAP));
    this.font = context.register(
      context.obj({
        Type: 'Font',
        Subtype: 'Type0',
        BaseFont,
        Encoding: 'Identity-H',
        DescendantFonts: [context.register(glyphs)],
        ToUnicode,
      }),
    );
  }

  async replace(index: number, dict: PDFDict, blots: readonly Blot[]): Promise<void> {
    const { context } = this.canvases;
    const { raster, placement, text } = this.document.page(index, (page) => {
      const [width, height] = renderingSize(page);
      const placement = multiply([width, 0, 0, -height, 0, height], page.pixelsToPage(width, height));
      return { raster: page.render(width, height, 3), placement, text: textLayer(page, blots) };
    });
    const canvas = new Canvas(context, context.nextRef(), context.obj({}), context.obj({}));
    canvas.addResource('XObject', 'Page', context.register(await imageStream(raster, context.obj({}), true)));
    canvas.addResource('Font', 'Text', this.font);
    const labels = drawLabels(canvas, blots, this.canvases, 3);
    canvas.write(`q ${operands(...placement)} cm /Page Do Q\nBT /Text 1 Tf 3 Tr\n${text}\nET${labels}`);
    dict.set(name('Contents'), canvas.ref);
    dict.set(name('Resources'), canvas.resources);
  }
}

/** Word by word, each stretched over the place of the original. */
function textLayer(page: PdfiumPage, blots: readonly Blot[]): string {
  const words: string[] = [];
  let word: number[] = [];
  for (let index = 0; index <= page.characterCount; index++) {
    const isKept =
      index < page.characterCount &&
      page.unicode(index) > 32 &&
      !blots.some(({ box }) => contains(box, centreOf(page.box(index))));
    if (isKept) word.push(index);
    if (isKept || word.length === 0) continue;
    const [dx, dy] = page.direction(word[0]!);
    const [width, height] = sizeOf(union(page.box(word[0]!), page.box(word.at(-1)!)));
    const [length, size] = Math.abs(dx) >= Math.abs(dy) ? [width, height] : [height, width];
    const step = length / word.length;
    const codes = word.map((at) => (page.unicode(at) & 0xffff).toString(16).padStart(4, '0')).join('');
    words.push(`${operands(dx * step, dy * step, -dy * size, dx * size, ...page.origin(word[0]!))} Tm <${codes}> Tj`);
    word = [];
  }
  return words.join('\n');
}

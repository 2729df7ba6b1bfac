import type { PDFRef } from '@cantoo/pdf-lib';
import {
  boundsOf,
  type Box,
  centreOf,
  contains,
  grown,
  invert,
  type Matrix,
  type Point,
  sizeOf,
  transformed,
} from '../core/geometry.js';
import type { Canvas, Canvases } from './canvas.js';
import { operands } from './content-parser.js';
import type { Erasures } from './erasures.js';
import { typesetLabel } from './label-fonts.js';
import type { Blot } from './page-text.js';
import type { PdfImages } from './pdf-images.js';
import { isLetterSized } from './survey.js';
import { walkCanvas } from './walk-canvas.js';

const READABLE_POINTS = 5.5;
/** In font heights: how far a glyph may stand from where PDFium saw it. */
const TOLERANCE = 0.2;

/**
 * Takes out the glyphs and outlines under the blots, and draws the blots.
 * Returns false if a glyph that PDFium read was not found in the content, and so may still be there.
 */
export function blotPage(
  page: Canvas,
  blots: readonly Blot[],
  canvases: Canvases,
  erasures: Erasures,
  images: PdfImages,
): boolean {
  const missing = new Map(blots.map((blot) => [blot, blot.origins]));
  const near = indexByHeight(blots);
  const pictures: Array<{ ref: PDFRef; matrix: Matrix; covers: Blot[] }> = [];
  const erased = new Set<Blot>();
  const invisible = new Set<Blot>();

  walkCanvas(page, canvases, {
    glyph(canvas, operation, glyph) {
      const isAt = ([x, y]: Point) => Math.hypot(x - glyph.origin[0], y - glyph.origin[1]) <= TOLERANCE * glyph.size;
      for (const blot of near(glyph.centre)) {
        if (!contains(blot.box, glyph.centre)) continue;
        // A watermark may pass through the box, and is no part of the value.
        if (glyph.size > 2 * Math.min(...sizeOf(blot.box)) && !blot.origins.some(isAt)) continue;
        erasures.glyph(canvas, operation, glyph);
        missing.set(
          blot,
          missing.get(blot)!.filter((origin) => !isAt(origin)),
        );
        (glyph.invisible ? invisible : erased).add(blot);
      }
    },
    subpath(canvas, subpath) {
      const box = boundsOf(subpath.points);
      const isUnder = (blot: Blot) =>
        contains(blot.box, centreOf(box)) && fitsIn(box, grown(blot.box, Math.min(...sizeOf(blot.box)) / 2));
      if (isLetterSized(box) && near(centreOf(box)).some(isUnder)) erasures.subpath(canvas, subpath);
    },
    image: (ref, matrix) => pictures.push({ ref, matrix, covers: images.isOpaque(ref) ? [...erased] : [] }),
  });

  // Invisible or covered text is the text layer of a scan, whose pixels show the same words.
  for (const { ref, matrix, covers } of pictures) {
    for (const { box } of [...invisible, ...covers]) images.paint(ref, transformed(grown(box, 1), invert(matrix)));
  }
  erasures.apply(page, blots.map((blot) => rectangle(blot.box)).join('\n') + drawLabels(page, blots, canvases));
  return [...missing.values()].every((origins) => origins.length === 0);
}

/** A dense table has hundreds of blots and thousands of glyphs, too many to compare each with each. */
export function indexByHeight<T extends { box: Box }>(items: readonly T[]): (point: Point) => readonly T[] {
  const band = (y: number) => Math.min(Math.max(Math.floor(y / 8), -2000), 2000);
  const bands = new Map<number, T[]>();
  for (const item of items) {
    for (let at = band(item.box.top); at <= band(item.box.bottom); at++) {
      if (!bands.has(at)) bands.set(at, []);
      bands.get(at)!.push(item);
    }
  }
  return ([, y]) => bands.get(band(y)) ?? [];
}

function fitsIn(inner: Box, outer: Box): boolean {
  return contains(outer, [inner.left, inner.top]) && contains(outer, [inner.right, inner.bottom]);
}

/** Its ends fall on whole points, so that it does not give the value's exact width either. */
function rectangle({ left, top, right, bottom }: Box): string {
  const x = Math.floor(left);
  return `0.85 g ${operands(x, top, Math.ceil(right) - x, bottom - top)} re f`;
}

/** The replacements as real text, each made to fit its blot. */
export function drawLabels(page: Canvas, blots: readonly Blot[], { context }: Canvases, mode = 0): string {
  const labels = blots.map(({ box, direction: [dx, dy], label }) => {
    if (!label) return '';
    const [length, height] = Math.abs(dx) >= Math.abs(dy) ? sizeOf(box) : (sizeOf(box).reverse() as [number, number]);
    const room = (0.94 * length) / Math.min(READABLE_POINTS, 0.7 * height);
    const { key, font, shown, width: unitWidth } = typesetLabel(label.replace(/\s+/g, ' '), room, context);
    page.addResource('Font', key, font);
    const width = Math.min(0.7 * height, (0.94 * length) / unitWidth);
    const size = Math.min(0.7 * height, 1.4 * width);
    const [x, y] = centreOf(box);
    const [back, down] = [(width * unitWidth) / 2, 0.3 * size];
    const matrix = operands(
      dx * width,
      dy * width,
      -dy * size,
      dx * size,
      x - dx * back + dy * down,
      y - dy * back - dx * down,
    );
    return `/${key} 1 Tf ${matrix} Tm ${shown} Tj`;
  });
  return `\n0 g BT ${mode} Tr\n${labels.join('\n')}\nET`;
}

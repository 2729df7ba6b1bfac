import type { Layout, Spot } from '../core/layout/pieces.js';
import type { PdfiumPage } from './pdfium.js';

/** In line heights: the gaps that letter-spacing leaves, up to the boxes of a form. */
const MIN_TRACKING = 0.04;
const MAX_TRACKING = 2.5;
/** Between words, a gap is wider than the usual one by this factor. */
const WORD_GAP = 1.6;
const MIN_SPACED_GLYPHS = 4;
/** In line heights. */
const MAX_LEADING = 2.5;
const AXIS = /^0\s*1\s*2\s*3/;

export interface PageLayout extends Layout {
  /** For each character: its index in PDFium's text. */
  indexes: number[];
}

interface Glyph extends Spot {
  index: number;
}

/** A page's text as a reader takes it: hyphenated words are whole, and letter-spaced ones are closed up. */
export function layOut(page: PdfiumPage, source: string): PageLayout {
  const layout = { text: '', indexes: [] as number[], spots: [] as Array<Spot | undefined> };
  for (const { 0: line, index: start } of source.matchAll(/[^\n\xad]*\n|[^\n\xad]+/g)) {
    const glyphs = glyphsOf(page, line, start);
    const closed = letterSpaces(glyphs, source);
    const [above, first] = [layout.spots.at(-1), glyphs[0]];
    // PDFium would join the last word of a page to its footer.
    if (source[start - 1] === '\xad' && above && first && above.y - first.y > MAX_LEADING * above.height) {
      layout.text += '-\n';
      layout.indexes.push(start - 1, start - 1);
      layout.spots.push(above, undefined);
    }
    let next = 0;
    let text = '';
    for (let index = start; index < start + line.length; index++) {
      const glyph = glyphs[next]?.index === index ? glyphs[next++] : undefined;
      if (!glyph && closed.has(next)) continue;
      text += source[index];
      layout.indexes.push(index);
      layout.spots.push(glyph);
    }
    layout.text += text;
  }
  return layout;
}

function glyphsOf(page: PdfiumPage, line: string, start: number): Glyph[] {
  const glyphs: Glyph[] = [];
  const [dx, dy] = page.direction(start + Math.max(0, line.search(/\S/)));
  // Text of no size has no direction.
  if (!Number.isFinite(dx)) return glyphs;
  for (let index = start; index < start + line.length; index++) {
    if (line.charCodeAt(index - start) <= 32) continue;
    const { left, top, right, bottom } = page.box(index);
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const [width, height] = Math.abs(dx) > Math.abs(dy) ? [right - left, bottom - top] : [bottom - top, right - left];
    const middle = x * dx + y * dy;
    glyphs.push({ index, left: middle - width / 2, right: middle + width / 2, y: y * dx - x * dy, height });
  }
  return glyphs;
}

/** The glyphs, by number, that only letter-spacing parts from the one before. */
function letterSpaces(glyphs: readonly Glyph[], source: string): Set<number> {
  const closed = new Set<number>();
  const gapBefore = (at: number) =>
    glyphs[at] && at > 0 ? (glyphs[at].left - glyphs[at - 1]!.right) / glyphs[at].height : Infinity;
  for (let start = 0; start < glyphs.length; start++) {
    // A run of glyphs that each stand free on both sides.
    let end = start;
    while (end < glyphs.length && gapBefore(end) > MIN_TRACKING && gapBefore(end + 1) > MIN_TRACKING) end++;
    if (end - start < MIN_SPACED_GLYPHS) continue;
    const gaps = Array.from({ length: end - start - 1 }, (_, at) => gapBefore(start + at + 1));
    const usual = gaps.toSorted((a, b) => a - b)[gaps.length >> 1]!;
    const isAxis = AXIS.test(source.slice(glyphs[start]!.index, glyphs[end - 1]!.index + 1));
    for (let at = start + 1; at < end && !isAxis; at++) {
      // Where all gaps are alike, only a capital shows that a word begins.
      const beginsWord = /\p{Ll}\p{Lu}/u.test(source[glyphs[at - 1]!.index]! + source[glyphs[at]!.index]);
      if (!beginsWord && gapBefore(at) < Math.min(WORD_GAP * usual + MIN_TRACKING, MAX_TRACKING)) closed.add(at);
    }
    start = end;
  }
  return closed;
}

import { type Box, centreOf, type Point, sizeOf, union } from '../core/geometry.js';
import type { Edit, Range } from '../core/editable-text.js';
import type { PdfiumPage } from './pdfium.js';
import { withoutRadicals } from './radicals.js';

/** How PDFium marks a hyphen at the end of a line, whose word it joins. */
const LINE_END_HYPHEN = 2;
const UNMAPPED_RUN = 4;
/** In line heights. A wider gap parts two columns. */
const MAX_WORD_GAP = 1.2;

/** A stretch of one line to blot out. */
export interface Blot {
  box: Box;
  /** Where its glyphs stand. Each must be found in the content for the edit to count. */
  origins: Point[];
  direction: Point;
  label: string;
}

/**
 * A page's text, shown or not, with one character for each of PDFium's, and the areas where it is garbled because the
 * fonts do not say what they show.
 */
export function readPageText(page: PdfiumPage): { text: string; garbled: Box[] } {
  const units = new Uint16Array(page.characterCount);
  const garbled: Range[] = [];
  let run = { start: 0, end: 0, unmapped: 0 };
  for (let index = 0; index < units.length; index++) {
    const unicode = page.unicode(index);
    if (unicode === 32) {
      units[index] = page.isGenerated(index) && partsColumns(page, index) ? 9 : 32;
    } else if (unicode === LINE_END_HYPHEN || unicode === 0xfffe) {
      units[index] = 0xad;
    } else {
      units[index] = unicode > 0xffff ? 0x25a1 : unicode;
      const isOdd =
        (unicode < 32 && !page.isGenerated(index)) || (unicode >= 0xe000 && unicode <= 0xf8ff) || unicode === 0xfffd;
      if (isOdd || page.isUnmapped(index)) {
        if (run.unmapped === 0) run.start = index;
        run.end = index + 1;
        if (++run.unmapped === UNMAPPED_RUN) garbled.push(run);
      } else if (run.unmapped > 0) {
        run = { start: 0, end: 0, unmapped: 0 };
      }
    }
  }
  const text = withoutRadicals(Buffer.from(units.buffer).toString('utf16le'));
  const blots = [...garbled, ...encipheredLines(text)].flatMap((range) => blotsFor(page, { ...range, text: '' }));
  return { text, garbled: blots.map(({ box }) => box) };
}

function partsColumns(page: PdfiumPage, space: number): boolean {
  const [before, after] = [page.box(space - 1), page.box(space + 1)];
  return after.left - before.right > MAX_WORD_GAP * sizeOf(before)[1];
}

/** In the languages that are written in Latin letters, nine letters make up well over half of any longer line. */
function encipheredLines(text: string): Range[] {
  const lines = [...text.matchAll(/.+/g)].map(({ 0: line, index }) => {
    const letters = line.replace(/[^a-z]+/gi, '');
    const isStrange = letters.length >= 12 && letters.replace(/[^aeiontrsl]+/gi, '').length < 0.42 * letters.length;
    return { start: index, end: index + line.length, letters: letters.length, isStrange };
  });
  const strange = lines.filter(({ isStrange }) => isStrange);
  const count = (some: typeof lines) => some.reduce((sum, { letters }) => sum + letters, 0);
  // A short line may be strange by chance, but not a large part of a page.
  return count(strange) > 0.3 * count(lines) ? lines : strange.filter(({ letters }) => letters >= 24);
}

/** One blot for each line that a value touches. The widest carries the replacement. */
export function blotsFor(page: PdfiumPage, { start, end, text: label }: Edit): Blot[] {
  const blots: Blot[] = [];
  let previous: Box | undefined;
  for (let index = start; index < end; index++) {
    if (page.isGenerated(index) || page.unicode(index) === 32) continue;
    const box = page.box(index);
    const blot = blots.at(-1);
    if (blot && previous && continuesLine(previous, box, blot.direction)) {
      blot.box = union(blot.box, box);
      blot.origins.push(page.origin(index));
    } else {
      blots.push({ box, origins: [page.origin(index)], direction: page.direction(index), label: '' });
    }
    previous = box;
  }
  const widest = blots.toSorted((a, b) => b.origins.length - a.origins.length)[0];
  if (widest) widest.label = label;
  return blots;
}

/** Slanted text gets a blot for each glyph, since one box around it would cover much else. */
function continuesLine(previous: Box, next: Box, [dx, dy]: Point): boolean {
  const [[x0, y0], [x1, y1]] = [centreOf(previous), centreOf(next)];
  const height = sizeOf(previous)[Math.abs(dx) > Math.abs(dy) ? 1 : 0];
  const along = (x1 - x0) * dx + (y1 - y0) * dy;
  const across = (y1 - y0) * dx - (x1 - x0) * dy;
  return Math.abs(dx * dy) < 0.02 && Math.abs(across) < height / 2 && Math.abs(along) < 2.5 * height;
}

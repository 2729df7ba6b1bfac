import { type Box, sizeOf } from '../core/geometry.js';
import { INK } from './patches.js';
import type { Raster } from './raster.js';

const THICKNESS = { least: 12, most: 160 };
/** In thicknesses of the line. */
const MIN_LENGTH = 2.5;
const MAX_GAP = 2.5;
/** A cut along a line of writing meets so many strokes in each thickness, and a cut across it so many in all. */
const STROKES_ALONG = 0.7;
const STROKES_ACROSS = 1.15;
/** A row with less of the fullest row's strokes lies between two lines. */
const BETWEEN_LINES = 0.06;

type Span = [from: number, to: number];
type IsInk = (along: number, across: number) => boolean;

/** What has the look of lines of writing in a level picture of ink, whatever their script. They may run downwards. */
export function linesOfWriting({ data, width, height }: Raster): Box[] {
  // Those that run downwards are the level ones of the picture mirrored at its diagonal.
  const level = linesAlong(width, height, (x, y) => data[y * width + x]! < INK);
  const upright = linesAlong(height, width, (y, x) => data[y * width + x]! < INK).map(
    ({ left, top, right, bottom }) => ({ left: top, top: left, right: bottom, bottom: right }),
  );
  return level.concat(upright);
}

/** About how many letters would fill a line. */
export function lettersIn(line: Box): number {
  return Math.round((2 * Math.max(...sizeOf(line))) / Math.min(...sizeOf(line)));
}

function linesAlong(length: number, breadth: number, isInk: IsInk): Box[] {
  const rows = Array.from({ length: breadth }, (_, y) => strokes([0, length], (x) => isInk(x, y)));
  const least = BETWEEN_LINES * rows.reduce((a, b) => Math.max(a, b), 0);
  return spansOf(rows, least, 1).flatMap(([top, bottom]) => {
    const thickness = bottom - top;
    if (thickness < THICKNESS.least || thickness > THICKNESS.most) return [];
    const columns = Array.from({ length }, (_, x) => strokes([top, bottom], (y) => isInk(x, y)));
    return spansOf(columns, 0, MAX_GAP * thickness).flatMap(([left, right]) => {
      const inked = columns.slice(left, right).filter(Boolean);
      let along = 0;
      for (let y = top; y < bottom; y++) along += strokes([left, right], (x) => isInk(x, y));
      const isWriting =
        inked.length >= 0.7 * MIN_LENGTH * thickness &&
        along >= STROKES_ALONG * inked.length &&
        inked.reduce((a, b) => a + b) >= STROKES_ACROSS * inked.length;
      return isWriting ? { left, top, right, bottom } : [];
    });
  });
}

function strokes([from, to]: Span, isInk: (at: number) => boolean): number {
  let count = 0;
  for (let at = from, wasInk = false; at < to; at++) {
    const is = isInk(at);
    if (is && !wasInk) count++;
    wasInk = is;
  }
  return count;
}

/** The runs of counts above `least`, with gaps up to `gap` closed. */
function spansOf(counts: readonly number[], least: number, gap: number): Span[] {
  const spans: Span[] = [];
  counts.forEach((count, at) => {
    if (count <= least) return;
    const last = spans.at(-1);
    if (last && at - last[1] <= gap) last[1] = at + 1;
    else spans.push([at, at + 1]);
  });
  return spans;
}

import { type Box, grown, sizeOf, union } from '../core/geometry.js';
import { clamped, type Raster } from './raster.js';

/** On a page of ink on white, this takes in pale text too. */
export const INK = 215;
const CELL = 16;
/** In a cell with letters, so many rows and so many columns run into ink. A rule has only one of the two, a speck neither. */
const MIN_STROKES = 5;
const MIN_CELLS = 2;
/** In cells: how far apart the letters of one patch may be. */
const REACH = 3;
const MARGIN = 24;
/** In heights of the box. */
const RING = 0.3;
/** The least shares of the pixels around and inside a box that show the ground. */
const GROUND = { tolerance: 16, around: 0.75, inside: 0.3 };
const STROKES = { contrast: 70, share: 0.04 };

/** The parts of a page of ink that may hold writing. OCR spends as long on blank paper as on a few lines. */
export function patchesOf(page: Raster): Box[] {
  const columns = Math.ceil(page.width / CELL) + REACH;
  const busy = busyCells(page, columns);
  const patches: Box[] = [];
  for (const first of busy) {
    const cells = [first];
    busy.delete(first);
    for (const cell of cells) {
      for (let down = -REACH; down <= REACH; down++) {
        for (let across = -REACH; across <= REACH; across++) {
          const neighbour = cell + down * columns + across;
          if (busy.delete(neighbour)) cells.push(neighbour);
        }
      }
    }
    if (cells.length < MIN_CELLS) continue;
    const boxes = cells.map((cell) => {
      const [left, top] = [(cell % columns) * CELL, Math.floor(cell / columns) * CELL];
      return { left, top, right: left + CELL, bottom: top + CELL };
    });
    patches.push(clamped(grown(boxes.reduce(union), MARGIN), page));
  }
  return patches;
}

function busyCells({ data, width, height }: Raster, columns: number): Set<number> {
  const fromLeft = new Uint16Array(columns * Math.ceil(height / CELL));
  const fromAbove = new Uint16Array(fromLeft.length);
  for (let y = 1; y < height; y++) {
    const row = Math.floor(y / CELL) * columns;
    for (let x = 1, at = y * width + 1; x < width; x++, at++) {
      if (data[at]! >= INK) continue;
      const cell = row + Math.floor(x / CELL);
      if (data[at - 1]! >= INK) fromLeft[cell]!++;
      if (data[at - width]! >= INK) fromAbove[cell]!++;
    }
  }
  const busy = new Set<number>();
  fromLeft.forEach((strokes, cell) => Math.min(strokes, fromAbove[cell]!) >= MIN_STROKES && busy.add(cell));
  return busy;
}

/** Whether a box of a grey picture stands out from a ground of one shade, as print does and foliage does not. */
export function standsOut(grey: Raster, box: Box): boolean {
  const inside = shadesIn(grey, box);
  const around = shadesIn(grey, grown(box, 2 + RING * Math.min(...sizeOf(box)))).map(
    (count, shade) => count - inside[shade]!,
  );
  const near = (counts: Uint32Array, shade: number, reach: number) =>
    counts.subarray(Math.max(0, shade - reach), shade + reach + 1).reduce((a, b) => a + b, 0);
  const share = (counts: Uint32Array, shade: number, reach: number) =>
    near(counts, shade, reach) / near(counts, 0, 255);
  const shares = Array.from(around, (_, shade) => share(around, shade, GROUND.tolerance));
  const ground = shares.indexOf(Math.max(...shares));
  return (
    shares[ground]! >= GROUND.around &&
    share(inside, ground, GROUND.tolerance) >= GROUND.inside &&
    1 - share(inside, ground, STROKES.contrast) >= STROKES.share
  );
}

function shadesIn(grey: Raster, box: Box): Uint32Array {
  const { left, top, right, bottom } = clamped(box, grey);
  const counts = new Uint32Array(256);
  for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) counts[grey.data[y * grey.width + x]!]!++;
  return counts;
}

import { shadeTable } from './ink.js';
import type { Raster } from './raster.js';

/** How far JPEG noise and a faint gradient take a panel from its shade. */
const TOLERANCE = 16;
/** The grain of a photograph spreads further from its mean. */
const MAX_DEVIATION = 5;
const MIN_WIDTH = 48;
const MIN_HEIGHT = 16;
/** Text in a higher one is far enough from the edges to be read with the page. */
const MAX_HEIGHT = 300;
/** Of a panel's inside, the share that is bare. */
const MIN_BARE = 0.55;
/** The soft edge of a panel is no ink. */
const EDGE = 2;
const SEED_STEP = 8;

/** Neighbouring pixels of one shade. */
interface Region {
  pixels: number;
  shade: number;
  deviation: number;
  /** By row: its first and last column. */
  rows: Map<number, { left: number; right: number }>;
}

/**
 * The insides of a grey page's buttons, chat bubbles and boxes, as ink on white, if there are any. OCR takes a frame
 * that fits closely for part of the text, or both for a picture.
 */
export function inkInPanels(page: Raster): Raster | undefined {
  const { data, width, height } = page;
  const seen = new Uint8Array(data.length);
  const panels: Region[] = [];
  for (let y = 0; y < height; y += SEED_STEP) {
    for (let x = 0; x < width; x += SEED_STEP) {
      const region = seen[y * width + x] ? undefined : flood(page, seen, y * width + x);
      if (region && isPanel(region, page)) panels.push(region);
    }
  }
  if (panels.length === 0) return undefined;

  const ink = Buffer.alloc(data.length, 255);
  const shades = shadeTable();
  // One panel may lie on another.
  for (const { rows, shade } of panels.sort((a, b) => b.rows.size - a.rows.size)) {
    for (const [y, own] of rows) {
      const [above, below] = [rows.get(y - EDGE), rows.get(y + EDGE)];
      if (!above || !below) continue;
      const right = Math.min(own.right, above.right, below.right) - EDGE;
      for (let x = Math.max(own.left, above.left, below.left) + EDGE; x <= right; x++)
        ink[y * width + x] = shades[(shade << 8) | data[y * width + x]!]!;
    }
  }
  return { ...page, data: ink };
}

function isPanel({ pixels, deviation, rows }: Region, { height }: Raster): boolean {
  if (deviation > MAX_DEVIATION || rows.size < MIN_HEIGHT || rows.size > MAX_HEIGHT || rows.size === height)
    return false;
  let inside = 0;
  for (const { left, right } of rows.values()) inside += right - left + 1;
  return inside / rows.size >= Math.max(MIN_WIDTH, rows.size) && pixels >= MIN_BARE * inside && pixels < inside;
}

/** Takes a row's run at a time, which keeps the stack short. */
function flood({ data, width }: Raster, seen: Uint8Array, seed: number): Region {
  const fits = (at: number) => seen[at] === 0 && Math.abs(data[at]! - data[seed]!) <= TOLERANCE;
  const rows: Region['rows'] = new Map();
  const stack = [seed];
  let pixels = 0;
  let sum = 0;
  let squares = 0;
  for (let at; (at = stack.pop()) !== undefined;) {
    if (seen[at]) continue;
    const y = Math.floor(at / width);
    const row = y * width;
    let [first, last] = [at, at];
    while (first > row && fits(first - 1)) first--;
    while (last < row + width - 1 && fits(last + 1)) last++;
    seen.fill(1, first, last + 1);
    pixels += last - first + 1;
    for (let each = first; each <= last; each++) {
      sum += data[each]!;
      squares += data[each]! ** 2;
    }
    const { left, right } = rows.get(y) ?? { left: width, right: 0 };
    rows.set(y, { left: Math.min(left, first - row), right: Math.max(right, last - row) });
    for (const step of [-width, width]) {
      if (row + step < 0 || row + step >= data.length) continue;
      for (let next = first + step, wasInRun = false; next <= last + step; next++) {
        const isInRun = fits(next);
        if (isInRun && !wasInRun) stack.push(next);
        wasInRun = isInRun;
      }
    }
  }
  const mean = sum / pixels;
  return { pixels, shade: Math.round(mean), deviation: Math.sqrt(Math.max(0, squares / pixels - mean ** 2)), rows };
}

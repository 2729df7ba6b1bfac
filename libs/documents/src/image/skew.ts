import type { Raster } from './raster.js';

const MAX_DEGREES = 45;
/** OCR copes with less by itself. */
const MIN_DEGREES = 2;
const MIN_GAIN = 1.2;
const MAX_POINTS = 4_000;
const SPARSE_FROM_PIXELS = 3_000_000;
const CONTRAST = 48;
const { abs, floor, round } = Math;

/** The clockwise turn that makes lines of text level or upright: the one at which their ink falls into the fewest rows. */
export function levellingTurn({ data, width, height }: Raster): number {
  let edges: number[] = [];
  let chance = 1;
  const step = data.length > SPARSE_FROM_PIXELS ? 7 : 1;
  for (let at = 0, seen = 0; at + 2 < data.length; at += step) {
    // An even sample of any number of edges, in bounded memory.
    if (abs(data[at]! - data[at + 2]!) <= CONTRAST || at % width >= width - 2 || seen++ % chance !== 0) continue;
    if (edges.push(at) < 2 * MAX_POINTS) continue;
    edges = edges.filter((_, index) => index % 2 === 0);
    chance *= 2;
  }

  const rowHeight = (width + height) / 500;
  function sharpness(degrees: number): number {
    const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
    const rows = new Uint32Array(1002);
    for (const at of edges) rows[round(((at % width) * sin + floor(at / width) * cos) / rowHeight) + 500]!++;
    return rows.reduce((sum, count) => sum + count * count, 0);
  }
  const eitherWay = (degrees: number) => Math.max(sharpness(degrees), sharpness(degrees + 90));

  let best = { degrees: 0, score: MIN_GAIN * eitherWay(0) };
  for (let degrees = -MAX_DEGREES; degrees < MAX_DEGREES; degrees++) {
    const score = eitherWay(degrees);
    if (score > best.score) best = { degrees, score };
  }
  return Math.abs(best.degrees) < MIN_DEGREES ? 0 : best.degrees;
}

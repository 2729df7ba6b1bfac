import {
  apply,
  type Box,
  centreOf,
  contains,
  grown,
  type Matrix,
  multiply,
  type Point,
  scaled,
  sizeOf,
  transformed,
} from '../core/geometry.js';
import { type Face, guessFaces, SIDE } from './face-model.js';
import { greyOf } from './ink.js';
import { clamped, type Raster, toRaster, toSharp } from './raster.js';

/** The model sees faces from a twentieth of its view. So it looks at the whole picture, and then at ever smaller parts. */
const VIEWS = [
  // A face that fills the picture needs room around it.
  { share: 2, turns: [0, 90, 270, 180] },
  { share: 1, turns: [0, 90, 270, 180] },
  { share: 1 / 2, turns: [0, 90, 270, 180] },
  { share: 1 / 4, turns: [0] },
];
const OVERLAP = 0.25;
const LONG_SIDE = 1536;
const MIN_SIDE = 32;
/** A faint guess is looked at again from close by, where a face scores higher and a flower lower. */
const FAINT = 0.35;
const SURE = 0.7;
const MAX_GUESSES = 40;
/** Takes in the forehead, the ears and most of the hair. */
const MARGIN = 0.35;
const CELLS = 128;
const MIN_CELL = 6;
const SAMPLES = 8;
/** In a cell of print, so many samples are of one shade but for its grain, or more than so many show the paper. */
const PLAIN_SAMPLES = 32;
const MAX_BARE = 12;
const GRAIN = 12;
const MIN_SHADED_CELLS = 8;

/** Where a picture shows faces, whichever way up it stands. */
export async function findFaces(original: Raster): Promise<Box[]> {
  if (Math.min(original.width, original.height) < MIN_SIDE) return [];
  const scale = Math.min(1, LONG_SIDE / Math.max(original.width, original.height));
  // Shrinking turns the dots of a fax into shades.
  const coarse = Math.min(scale, 2 / 3);
  const shaded = shadedSpots(await greyOf(original, coarse)).map((spot) =>
    apply([scale / coarse, 0, 0, scale / coarse, 0, 0], ...spot),
  );
  if (shaded.length < MIN_SHADED_CELLS) return [];
  const size = { width: Math.ceil(original.width * scale), height: Math.ceil(original.height * scale) };
  const image = toSharp(original).removeAlpha().toColourspace('srgb');
  const picture = await toRaster(image.resize({ ...size, fit: 'fill' }));

  const faces: Box[] = [];
  const isKnown = (box: Box, known: Box[]) => known.some((other) => contains(other, centreOf(box)));
  for (const { view, turn } of viewsOf(picture)) {
    if (shaded.filter((spot) => contains(view, spot)).length < MIN_SHADED_CELLS) continue;
    const tried: Box[] = [];
    for (const { box } of await look(picture, view, turn, FAINT)) {
      if (isKnown(box, faces) || isKnown(box, tried) || tried.push(box) > MAX_GUESSES) continue;
      const closeUp = await look(picture, squareAround(centreOf(box), 4 * Math.max(...sizeOf(box))), turn, SURE);
      const face = closeUp.find((each) => contains(each.box, centreOf(box)));
      if (face) faces.push(face.box);
    }
  }
  return faces.map((box) => scaled(grown(box, MARGIN * Math.max(...sizeOf(box))), 1 / scale));
}

function* viewsOf({ width, height }: Raster): Generator<{ view: Box; turn: number }> {
  for (const { share, turns } of VIEWS) {
    const side = share * Math.max(width, height);
    if (share < 1 && side < SIDE / 2) return;
    const centresAlong = (length: number) => {
      const steps = Math.max(0, Math.ceil((length - side) / (side * (1 - OVERLAP))));
      if (steps === 0) return [length / 2];
      return Array.from({ length: steps + 1 }, (_, step) => side / 2 + (step * (length - side)) / steps);
    };
    for (const turn of turns)
      for (const y of centresAlong(height))
        for (const x of centresAlong(width)) yield { view: squareAround([x, y], side), turn };
  }
}

function squareAround([x, y]: Point, side: number): Box {
  return grown({ left: x, top: y, right: x, bottom: y }, side / 2);
}

/** The guesses in a square view that is turned clockwise, in the picture's own pixels. */
async function look(picture: Raster, view: Box, turn: number, leastScore: number): Promise<Face[]> {
  const part = clamped(view, picture);
  const [width, height] = sizeOf(part);
  const [side] = sizeOf(view);
  const inSquare = (pixels: number) => Math.max(0, Math.floor((pixels * SIDE) / side));
  const [left, top] = [inSquare(part.left - view.left), inSquare(part.top - view.top)];
  const [across, down] = [Math.min(SIDE - left, inSquare(width) || 1), Math.min(SIDE - top, inSquare(height) || 1)];
  if (Math.min(width, height, across, down) < 1) return [];
  const square = await toRaster(
    toSharp(picture)
      .extract({ left: part.left, top: part.top, width, height })
      .resize(across, down, { fit: 'fill', kernel: 'linear' })
      .extend({ left, top, right: SIDE - left - across, bottom: SIDE - top - down }),
  );
  const { data } = turn === 0 ? square : await toRaster(toSharp(square).rotate(turn));
  const [sin, cos] = [side * Math.sin((turn * Math.PI) / 180), side * Math.cos((turn * Math.PI) / 180)];
  const toPicture: Matrix = multiply([1, 0, 0, 1, -0.5, -0.5], [cos, -sin, sin, cos, ...centreOf(view)]);
  return (await guessFaces(data, leastScore)).map(({ box, score }) => ({ score, box: transformed(box, toPicture) }));
}

/** The centres of the cells that are not mostly of one shade, as those of paper, print and banners are. */
function shadedSpots({ data, width, height }: Raster): Point[] {
  const cell = Math.max(MIN_CELL, Math.max(width, height) / CELLS);
  const shadeAt = (x: number, y: number) => data[Math.floor(y) * width + Math.floor(x)]!;
  const counts = new Uint32Array(256 / 4);
  for (let at = 0; at < data.length; at += 101) counts[data[at]! >> 2]!++;
  const paper = 4 * counts.indexOf(Math.max(...counts)) + 2;
  const samples = new Uint8Array(SAMPLES * SAMPLES);
  const spots: Point[] = [];
  for (let top = 0; top + cell <= height; top += cell) {
    for (let left = 0; left + cell <= width; left += cell) {
      for (let at = 0; at < samples.length; at++)
        samples[at] = shadeAt(left + ((at % SAMPLES) * cell) / SAMPLES, top + (at * cell) / samples.length);
      if (samples.reduce((bare, shade) => bare + Number(Math.abs(shade - paper) <= GRAIN), 0) > MAX_BARE) continue;
      samples.sort();
      const isPlain = samples.some((shade, at) => samples[at + PLAIN_SAMPLES]! - shade <= GRAIN);
      if (!isPlain) spots.push([left + cell / 2, top + cell / 2]);
    }
  }
  return spots;
}

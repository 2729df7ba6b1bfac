import type { Line } from 'tesseract.js';
import {
  type Box,
  centreOf,
  covering,
  grown,
  type Matrix,
  multiply,
  overlaps,
  toBox,
  transformed,
  union,
} from '../core/geometry.js';
import { UNSPACED } from '../core/layout/wrapped-lines.js';
import { greyOf, toInk } from './ink.js';
import { type Layout, recognize } from './ocr-engine.js';
import { inScriptOf, otherModels } from './ocr-languages.js';
import { inkInPanels } from './panels.js';
import { clamped, fill, type Raster, toRaster, toSharp } from './raster.js';
import { levellingTurn } from './skew.js';

export interface Word {
  text: string;
  /** As it was read, level, and the way from there to the picture's own pixels. */
  box: Box;
  toPicture: Matrix;
  /** What stands between the word before and this one. */
  separator: string;
}

/** Clockwise, in degrees. */
const OTHER_SIDES = [90, 270, 180];
const SURE = 75;
const PLAUSIBLE = 45;
const UPRIGHT_LETTERS = 40;
const MIN_SIDE = 8;
const MAX_PIXELS = 16_000_000;
/** The engine takes no side of more than 32,767 pixels, and a turn may lengthen one. */
const MAX_SIDE = 32_000;
/** Screenshots and thumbnails have letters too small to read at their own size. */
const ENLARGE_BELOW_PIXELS = 1_500_000;
const MIN_CONTRAST = 24;

/**
 * The words in a picture, whichever way up they stand. Each pass erases what it has read for sure, so that the next
 * spends time only on what is left. `known` words are erased from the start.
 */
export async function readWords(picture: Raster, known: readonly Word[] = []): Promise<Word[]> {
  if (Math.min(picture.width, picture.height) < MIN_SIDE) return [];
  const pixels = picture.width * picture.height;
  const best = pixels < ENLARGE_BELOW_PIXELS ? 2 : Math.min(1, Math.sqrt(MAX_PIXELS / pixels));
  const scale = Math.min(best, MAX_SIDE / Math.hypot(picture.width, picture.height));
  const grey = await greyOf(picture, scale);
  const panels = inkInPanels(grey);
  const page = await toInk(grey);
  const layers = panels ? [page, panels] : [page];
  for (const word of known) erase(layers, word.box, multiply(word.toPicture, [scale, 0, 0, scale, 0, 0]));

  const words: Word[] = [];
  let sawGibberish = false;
  let sureLetters = 0;
  let others: string[] = [];
  const mayBeForeign = known.length === 0 || known.some(({ text }) => /[^\P{L}\p{sc=Latin}]/u.test(text));
  const level = levellingTurn(page);
  const upright: Array<[Raster, number, Layout]> = [[page, level, 'page']];
  if (panels) upright.push([panels, level, 'scattered']);
  upright.push([page, level, 'scattered']);
  // The slant may be that of a drawing, so a last upright pass is unturned in any case.
  if (level !== 0) upright.push([page, 0, 'scattered']);
  for (const [pass, [layer, turn, layout]] of [
    ...upright,
    ...OTHER_SIDES.map((side) => [page, level + side, 'scattered'] as const),
  ].entries()) {
    // Text on its side reads as gibberish. Without any, there is nothing to turn the picture for.
    if (pass >= upright.length && !sawGibberish) break;
    const area = inkedArea(layer);
    if (!area) continue;
    const { greymap, toPage } = await turned(layer, area, turn);
    const toPicture = multiply(toPage, [1 / scale, 0, 0, 1 / scale, 0, 0]);
    let blocks = await recognize(greymap, layout, [...others, 'eng']);
    // On a page that was read upright, what a turn shows is seldom text.
    const isNewView = pass < upright.length ? pass === 0 || layer === panels : sureLetters < UPRIGHT_LETTERS;
    if (others.length === 0 && isNewView && mayBeForeign) {
      others = await otherModels(greymap, blocks.flat());
      if (others.length > 0) blocks = await recognize(greymap, layout, [...others, 'eng']);
    }
    for (const block of blocks) {
      for (const line of block) {
        const letters = line.text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
        const isSure = line.confidence >= SURE && letters > 2;
        if (isSure) sureLetters += letters;
        sawGibberish ||= !isSure && (letters > 2 || block.length > 2);
        if (!isPlausible(line)) continue;
        const read = line.words.map(({ text, confidence }, index) => {
          const box = boxOf(line, index);
          if (isSure && confidence >= PLAUSIBLE) erase(layers, box, toPage);
          const lineBreak = line === block[0] && layout === 'page' ? '\n\n' : '\n';
          return {
            text: inScriptOf(line, text),
            box,
            toPicture,
            separator: index > 0 ? spaceBefore(line, index) : lineBreak,
          };
        });
        const isRepeat = (word: Word) =>
          words.some((other) => other.text === word.text && overlaps(placeOf(other), placeOf(word)));
        if (pass === 0 || !read.every(isRepeat)) words.push(...read);
      }
    }
  }
  return words;
}

/** Digits, addresses and the rare characters of names are in no dictionary, so even a good reading of them scores low. */
function isPlausible({ confidence, text, words }: Line): boolean {
  if (confidence >= PLAUSIBLE || /\d{4}|\w@\w/.test(text)) return true;
  return words.some((word) => word.confidence >= SURE && UNSPACED.test(word.text));
}

/** In text without spaces the engine's boxes stray by a character, so there a word reaches into its neighbours. */
function boxOf({ words, bbox: line }: Line, index: number): Box {
  const { text, bbox } = words[index]!;
  if (!UNSPACED.test(text)) return toBox([bbox.x0, bbox.y0, bbox.x1, bbox.y1]);
  const left = Math.min(bbox.x0, words[index - 1]?.bbox.x1 ?? line.x0);
  const right = Math.max(bbox.x1, words[index + 1]?.bbox.x0 ?? line.x1);
  // Some also reach into the next line.
  const outer = (edges: number[], share: number) => edges.sort((a, b) => a - b)[Math.floor(edges.length * share)]!;
  const top = outer(
    words.map((word) => word.bbox.y0),
    1 / 3,
  );
  const bottom = outer(
    words.map((word) => word.bbox.y1),
    2 / 3,
  );
  const slack = (bottom - top) / 3;
  const y0 = Math.max(line.y0, top - within(top - bbox.y0, slack));
  const y1 = Math.min(line.y1, bottom + within(bbox.y1 - bottom, slack));
  return toBox([left - slack, y0, right + slack, y1]);
}

const within = (value: number, most: number) => Math.min(Math.max(value, 0), most);

/** OCR puts stray spaces into email addresses, and all through Chinese and Japanese. */
function spaceBefore({ words, bbox }: Line, index: number): string {
  const before = words[index - 1]!.text;
  const after = words[index]!.text;
  const gap = words[index]!.bbox.x0 - words[index - 1]!.bbox.x1;
  if (UNSPACED.test(before.at(-1)! + after[0]!)) return gap < bbox.y1 - bbox.y0 ? '' : ' ';
  const nearAt = words.slice(Math.max(0, index - 2), index + 2).some(({ text }) => text.includes('@'));
  const isBroken =
    before.endsWith('@') || /^(?:@|\.\w)/.test(after) || (/\w[._]$/.test(before) && /^[a-z\d]/.test(after));
  return nearAt && isBroken ? '' : ' ';
}

export function placeOf({ box, toPicture }: Word): Box {
  return transformed(box, toPicture);
}

function erase(layers: readonly Raster[], box: Box, toPage: Matrix): void {
  for (const piece of covering(grown(box, 3), toPage)) for (const layer of layers) fill(layer, piece, 255);
}

/** The part of the page that is not blank, with a margin. */
function inkedArea(page: Raster): Box | undefined {
  const { data, width, height } = page;
  let area: Box | undefined;
  for (let y = 0; y < height; y += 2) {
    const isEdge = (x: number) => (data[y * width + x]! - data[y * width + x + 3]!) ** 2 > MIN_CONTRAST ** 2;
    let left = 0;
    let right = width - 4;
    while (left <= right && !isEdge(left)) left++;
    while (left < right && !isEdge(right)) right--;
    const row = { left, top: y, right: right + 4, bottom: y + 2 };
    if (left <= right) area = union(area ?? row, row);
  }
  const isLegible = area && Math.min(area.right - area.left, area.bottom - area.top) >= MIN_SIDE;
  return isLegible ? clamped(grown(area!, 20), page) : undefined;
}

/** An area turned clockwise, with the way back from its pixels to the page's. */
async function turned(page: Raster, area: Box, degrees: number): Promise<{ greymap: Raster; toPage: Matrix }> {
  const { left, top, right, bottom } = area;
  const crop = toSharp(page).extract({ left, top, width: right - left, height: bottom - top });
  const greymap = await toRaster(crop.rotate(degrees, { background: '#fff' }));
  const { width, height } = greymap;
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  return {
    greymap,
    toPage: multiply([1, 0, 0, 1, -width / 2, -height / 2], [cos, -sin, sin, cos, ...centreOf(area)]),
  };
}

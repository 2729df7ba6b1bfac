import {
  type Box,
  centreOf,
  covering,
  grown,
  type Matrix,
  multiply,
  overlaps,
  scaled,
  sizeOf,
  toBox,
  transformed,
  union,
} from '../core/geometry.js';
import { UNSPACED } from '../core/layout/wrapped-lines.js';
import { greyOf, toInk } from './ink.js';
import { confidenceOf, type Layout, type Line, type Reading, recognize } from './ocr-engine.js';
import { inScriptOf, otherModels } from './ocr-languages.js';
import { inkInPanels } from './panels.js';
import { standsOut, patchesOf } from './patches.js';
import { clamped, fill, type Raster, toRaster, toSharp } from './raster.js';
import { levellingTurn } from './skew.js';
import { lettersIn, linesOfWriting } from './unread-lines.js';

/** A box as it was read, level, and the way from there to the picture's own pixels. */
export interface Area {
  box: Box;
  toPicture: Matrix;
}

export interface Word extends Area {
  text: string;
  /** What stands between the word before and this one. */
  separator: string;
  /** Whether it is more than a guess. */
  isLegible: boolean;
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
/** Past so many, patches are read together. */
const MAX_PATCHES = 12;
/** The engine guesses at letters that it does not know, at times with confidence. So a word needs more in a doubtful line. */
const LEGIBLE = { inSureLine: 45, inFairLine: 70, alone: 85 };
const LINE = { sure: 85, fair: 68 };
const MIN_LETTERS_ON_PATTERN = 5;
const MIN_LETTERS_ALONE = 9;
const NUMBER_OR_ADDRESS = /\d{4}|\w@\w/;

export interface PictureText {
  words: Word[];
  /** Lines of writing that no model could read. */
  unread: Area[];
}

/** Of a picture that has been read before: the words that are still in it, and where it has been painted since. */
export interface Earlier {
  words: readonly Word[];
  painted: readonly Box[];
}

/** The words in a picture, whichever way up they stand. With `earlier`, only what shows beside the paint. */
export async function readWords(picture: Raster, earlier?: Earlier): Promise<PictureText> {
  if (Math.min(picture.width, picture.height) < MIN_SIDE) return { words: [], unread: [] };
  const pixels = picture.width * picture.height;
  const best = pixels < ENLARGE_BELOW_PIXELS ? 2 : Math.min(1, Math.sqrt(MAX_PIXELS / pixels));
  const scale = Math.min(best, MAX_SIDE / Math.hypot(picture.width, picture.height));
  const grey = await greyOf(picture, scale);
  const page = await toInk({ ...grey, data: Buffer.from(grey.data) });
  const ink = earlier ? undefined : { ...page, data: Buffer.from(page.data) };
  const reader = new PageReader(grey, page, earlier ? undefined : inkInPanels(grey), scale, earlier);
  await reader.read();
  return { words: reader.words, unread: ink ? await reader.unreadLines(ink) : [] };
}

/** Each pass erases what it has read for sure, so that the next spends time only on what is left. */
class PageReader {
  readonly words: Word[] = [];
  private readonly legible: Array<[Box, toPage: Matrix]> = [];
  private readonly fromPage: Matrix;
  private readonly level: number;
  private readonly layers: Raster[];
  /** The models that it needs besides the English one. */
  private others: string[] = [];
  private sawWord = false;
  private sawGibberish = false;
  private sureLetters = 0;

  constructor(
    private readonly grey: Raster,
    private readonly page: Raster,
    private readonly panels: Raster | undefined,
    private readonly scale: number,
    private readonly earlier?: Earlier,
  ) {
    this.layers = panels ? [page, panels] : [page];
    this.fromPage = [1 / scale, 0, 0, 1 / scale, 0, 0];
    for (const { box, toPicture } of earlier?.words ?? [])
      erase(this.layers, box, multiply(toPicture, [scale, 0, 0, scale, 0, 0]));
    this.level = levellingTurn(page);
  }

  async read(): Promise<void> {
    const { page, panels, level, earlier } = this;
    const whole = !earlier && inkedArea(page);
    if (whole) await this.readAreas(page, [whole], level, 'page', true);
    if (panels) await this.readRest(panels, level, true);
    await this.readRest(page, level, !!earlier);
    // The slant may be that of a drawing, so a last upright pass is unturned in any case.
    if (level !== 0) await this.readRest(page, 0, false);
    // Text on its side reads as gibberish. Without any, there is nothing to turn the picture for.
    for (const side of this.sawGibberish ? OTHER_SIDES : []) {
      // On a page that was read upright, what a turn shows is seldom text.
      await this.readRest(page, level + side, this.sureLetters < UPRIGHT_LETTERS);
    }
  }

  /** Takes the page's ink as it was before any pass. */
  async unreadLines(ink: Raster): Promise<Area[]> {
    for (const [box, toPage] of this.legible) erase([ink], box, toPage);
    const lines: Area[] = [];
    for (const patch of patchesOf(ink)) {
      const { greymap, toPage } = await turned(ink, patch, this.level);
      for (const box of linesOfWriting(greymap)) {
        if (standsOut(this.grey, transformed(box, toPage)))
          lines.push({ box, toPicture: multiply(toPage, this.fromPage) });
      }
    }
    // Among leaves and windows, something always looks like a word.
    const letters = lines.reduce((sum, { box }) => sum + lettersIn(box), 0);
    return this.sawWord || letters >= MIN_LETTERS_ALONE ? lines : [];
  }

  private readRest(layer: Raster, turn: number, isNewView: boolean): Promise<void> {
    const painted = this.earlier?.painted.map((box) => scaled(box, this.scale));
    const patches = patchesOf(layer).filter((patch) => painted?.some((box) => overlaps(box, patch)) ?? true);
    const areas = patches.length > MAX_PATCHES ? [patches.reduce(union)] : patches;
    areas.sort((a, b) => sizeOf(b)[0] * sizeOf(b)[1] - sizeOf(a)[0] * sizeOf(a)[1]);
    return this.readAreas(layer, areas, turn, 'scattered', isNewView);
  }

  /** A view that is new may show another language, which its first area is tried for. */
  private async readAreas(layer: Raster, areas: Box[], turn: number, layout: Layout, isNewView: boolean) {
    const mayBeForeign = this.earlier?.words.some(({ text }) => /[^\P{L}\p{sc=Latin}]/u.test(text)) ?? true;
    for (const area of areas) {
      const { greymap, toPage } = await turned(layer, area, turn);
      let blocks = await recognize(greymap, layout, [...this.others, 'eng']);
      if (this.others.length === 0 && isNewView && mayBeForeign && area === areas[0]) {
        this.others = await otherModels(greymap, blocks.flat());
        if (this.others.length > 0) blocks = await recognize(greymap, layout, [...this.others, 'eng']);
      }
      this.take(blocks, layout, toPage);
    }
  }

  private take(blocks: Line[][], layout: Layout, toPage: Matrix): void {
    const toPicture = multiply(toPage, this.fromPage);
    const isRepeat = (word: Word) =>
      this.words.some((other) => other.text === word.text && overlaps(placeOf(other), placeOf(word)));
    for (const block of blocks) {
      for (const line of block) {
        const letters = line.text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
        const isSure = line.confidence >= SURE && letters > 2;
        if (isSure) this.sureLetters += letters;
        this.sawGibberish ||= !isSure && (letters > 2 || block.length > 2);
        if (!isPlausible(line)) continue;
        this.sawWord ||= holdsWord(line);
        if (!holdsWord(line) && !this.isPrint(line, toPage)) continue;
        const lineBreak = line === block[0] && layout === 'page' ? '\n\n' : '\n';
        const read = line.words.map((word, index) => {
          const box = boxOf(line, index);
          if (isSure && word.confidence >= PLAUSIBLE) erase(this.layers, box, toPage);
          const separator = index > 0 ? spaceBefore(line, index) : lineBreak;
          return { text: inScriptOf(line, word.text), box, toPicture, separator, isLegible: isLegible(word, line) };
        });
        for (const { box, isLegible } of read) if (isLegible) this.legible.push([box, toPage]);
        if (layout === 'page' || !read.every(isRepeat)) this.words.push(...read);
      }
    }
  }

  /** Leaves and gravel read as a few letters at a time. */
  private isPrint({ box, confidence }: Line, toPage: Matrix): boolean {
    return (this.sawWord || confidence >= SURE) && standsOut(this.grey, transformed(box, toPage));
  }
}

function holdsWord({ words }: Line): boolean {
  const isWord = ({ text, confidence }: Reading) =>
    confidence >= LEGIBLE.inFairLine && text.length >= (UNSPACED.test(text) ? 2 : MIN_LETTERS_ON_PATTERN);
  return words.some((word) => isWord(word) || NUMBER_OR_ADDRESS.test(word.text));
}

function isLegible({ text, confidence }: Reading, line: Line): boolean {
  if (/\d{3}\W?\d|\w{3}@\w{3}/.test(text)) return true;
  const ofLine = confidenceOf(line);
  if (ofLine >= LINE.fair) return confidence >= (ofLine >= LINE.sure ? LEGIBLE.inSureLine : LEGIBLE.inFairLine);
  return confidence >= LEGIBLE.alone && text.length > 3;
}

/** Digits, addresses and the rare characters of names are in no dictionary, so even a good reading of them scores low. */
function isPlausible({ confidence, text, words }: Line): boolean {
  if (confidence >= PLAUSIBLE || NUMBER_OR_ADDRESS.test(text)) return true;
  return words.some((word) => word.confidence >= SURE && UNSPACED.test(word.text));
}

/** In text without spaces the engine's boxes stray by a character, so there a word reaches into its neighbours. */
function boxOf({ words, box: line }: Line, index: number): Box {
  const { text, box } = words[index]!;
  if (!UNSPACED.test(text)) return box;
  const left = Math.min(box.left, words[index - 1]?.box.right ?? line.left);
  const right = Math.max(box.right, words[index + 1]?.box.left ?? line.right);
  // Some also reach into the next line.
  const outer = (edges: number[], share: number) => edges.sort((a, b) => a - b)[Math.floor(edges.length * share)]!;
  const top = outer(
    words.map((word) => word.box.top),
    1 / 3,
  );
  const bottom = outer(
    words.map((word) => word.box.bottom),
    2 / 3,
  );
  const slack = (bottom - top) / 3;
  const y0 = Math.max(line.top, top - within(top - box.top, slack));
  const y1 = Math.min(line.bottom, bottom + within(box.bottom - bottom, slack));
  return toBox([left - slack, y0, right + slack, y1]);
}

const within = (value: number, most: number) => Math.min(Math.max(value, 0), most);

/** OCR puts stray spaces into email addresses and numbers, and all through Chinese and Japanese. */
function spaceBefore({ words, box }: Line, index: number): string {
  const before = words[index - 1]!.text;
  const after = words[index]!.text;
  const gap = words[index]!.box.left - words[index - 1]!.box.right;
  if (UNSPACED.test(before.at(-1)! + after[0]!)) return gap < box.bottom - box.top ? '' : ' ';
  if (/\d-$/.test(before) && /^\d/.test(after)) return '';
  const nearAt = words.slice(Math.max(0, index - 2), index + 2).some(({ text }) => text.includes('@'));
  const isBroken =
    before.endsWith('@') || /^(?:@|\.\w)/.test(after) || (/\w[._]$/.test(before) && /^[a-z\d]/.test(after));
  return nearAt && isBroken ? '' : ' ';
}

export function placeOf({ box, toPicture }: Area): Box {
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

import type { Line } from 'tesseract.js';
import { type Layout, recognize } from './ocr-engine.js';
import { type Box, clamped, fill, grown, type Raster, scaled, toRaster, toSharp, union } from './raster.js';

export interface Word {
  text: string;
  /** In the picture's own pixels. */
  box: Box;
  /** What stands between the word before and this one. */
  separator: string;
}

type Turn = 0 | 90 | 180 | 270;

const PASSES: ReadonlyArray<[Turn, Layout]> = [
  [0, 'page'],
  [0, 'scattered'],
  [90, 'scattered'],
  [270, 'scattered'],
  [180, 'scattered'],
];
const SURE = 75;
const PLAUSIBLE = 45;
const MIN_SIDE = 8;
const MAX_PIXELS = 16_000_000;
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
  const scale = pixels < ENLARGE_BELOW_PIXELS ? 2 : Math.min(1, Math.sqrt(MAX_PIXELS / pixels));
  const page = await darkOnLight(picture, scale);
  for (const word of known) erase(page, scaled(word.box, scale));

  const words: Word[] = [];
  let sawGibberish = false;
  for (const [turn, layout] of PASSES) {
    const area = inkedArea(page);
    // Text on its side reads as gibberish. Without any, there is nothing to turn the picture for.
    if (!area || (turn !== 0 && !sawGibberish)) break;
    for (const block of await recognize(await portableGreymap(page, area, turn), layout)) {
      for (const line of block) {
        const letters = line.text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
        const isSure = line.confidence >= SURE && letters > 2;
        sawGibberish ||= !isSure && (letters > 2 || block.length > 2);
        // Digits and addresses are in no dictionary, so even a good reading of them gets a low score.
        if (line.confidence < PLAUSIBLE && !/\d{4}|\w@\w/.test(line.text)) continue;
        for (const [index, { text, bbox, confidence }] of line.words.entries()) {
          const box = unturned({ left: bbox.x0, top: bbox.y0, right: bbox.x1, bottom: bbox.y1 }, area, turn);
          const separator =
            index > 0 ? spaceBefore(line, index) : line === block[0] && layout === 'page' ? '\n\n' : '\n';
          words.push({ text, box: scaled(box, 1 / scale), separator });
          if (isSure && confidence >= PLAUSIBLE) erase(page, box);
        }
      }
    }
  }
  return words;
}

/** OCR puts stray spaces into email addresses. */
function spaceBefore({ words }: Line, index: number): string {
  const before = words[index - 1]!.text;
  const after = words[index]!.text;
  const nearAt = words.slice(Math.max(0, index - 2), index + 2).some(({ text }) => text.includes('@'));
  const isBroken =
    before.endsWith('@') || /^(?:@|\.\w)/.test(after) || (/\w[._]$/.test(before) && /^[a-z\d]/.test(after));
  return nearAt && isBroken ? '' : ' ';
}

async function darkOnLight(picture: Raster, scale: number): Promise<Raster> {
  let image = toSharp(picture);
  // Light ink on a transparent ground is meant for a dark page.
  if (picture.channels === 4) image = image.flatten({ background: meanShade(picture) > 160 ? '#000' : '#fff' });
  const size = { width: Math.round(picture.width * scale), height: Math.round(picture.height * scale) };
  const grey = await toRaster(image.resize({ ...size, fit: 'fill' }).toColourspace('b-w'));
  if (meanShade(grey) < 100) for (let at = 0; at < grey.data.length; at++) grey.data[at]! ^= 0xff;
  return grey;
}

/** Of a sample of the pixels that show. */
function meanShade({ data, channels }: Raster): number {
  let sum = 0;
  let count = 0;
  for (let at = 0; at < data.length; at += channels * 7) {
    if (channels === 4 && data[at + 3]! < 128) continue;
    sum += data[channels > 2 ? at + 1 : at]!;
    count++;
  }
  return sum / count;
}

function erase(page: Raster, box: Box): void {
  const area = clamped(grown(box, 3), page);
  const rows = [area.top, area.bottom - 1];
  const corners = rows.flatMap((y) => [area.left, area.right - 1].map((x) => page.data[y * page.width + x] ?? 255));
  fill(page, area, corners.sort((a, b) => a - b)[2]);
}

/** The part of the page that is not blank, with a margin. */
function inkedArea(page: Raster): Box | undefined {
  const { data, width, height } = page;
  let area: Box | undefined;
  for (let y = 0; y < height; y += 2) {
    const isEdge = (x: number) => Math.abs(data[y * width + x]! - data[y * width + x + 3]!) > MIN_CONTRAST;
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

async function portableGreymap(page: Raster, { left, top, right, bottom }: Box, turn: Turn): Promise<Buffer> {
  const crop = toSharp(page).extract({ left, top, width: right - left, height: bottom - top });
  const { data, width, height } = await toRaster(crop.rotate(turn));
  return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), data]);
}

/** From a box in `area` turned clockwise, to the page. */
function unturned({ left, top, right, bottom }: Box, area: Box, turn: Turn): Box {
  switch (turn) {
    case 0:
      return { left: area.left + left, top: area.top + top, right: area.left + right, bottom: area.top + bottom };
    case 90:
      return { left: area.left + top, top: area.bottom - right, right: area.left + bottom, bottom: area.bottom - left };
    case 180:
      return {
        left: area.right - right,
        top: area.bottom - bottom,
        right: area.right - left,
        bottom: area.bottom - top,
      };
    case 270:
      return { left: area.right - bottom, top: area.top + left, right: area.right - top, bottom: area.top + right };
  }
}

import type { Range } from '../core/editable-text.js';
import { IDENTITY, invert, type Matrix, multiply, overlaps, transformed } from '../core/geometry.js';
import type { Layout, Spot } from '../core/layout/pieces.js';
import { placeOf, type Word } from './read-words.js';

/** A word's box hugs its ink. A line of type is about this much taller. */
const LINE_HEIGHT = 1.5;
const UPWARDS: Matrix = [1, 0, 0, -1, 0, 0];

/** A picture's words as one text. Their spots are those in the picture made level, or on the page that `toPage` leads to. */
export function layOutWords(
  words: readonly Word[],
  toPage?: Matrix,
): Layout & { spans: Array<Range & { word: Word }> } {
  const placed = mainText(words);
  const [first] = placed;
  const level = first?.toPicture ?? IDENTITY;
  const toFrame = toPage ? multiply(toPage, upright(multiply(level, toPage))) : multiply(invert(level), UPWARDS);
  const boxes = new Map([...placed].map((word) => [word, transformed(word.box, multiply(word.toPicture, toFrame))]));
  const heights = [...boxes.values()].map(({ top, bottom }) => bottom - top).sort((a, b) => a - b);
  const usualHeight = heights[heights.length >> 1] ?? 0;

  const spots: Array<Spot | undefined> = [];
  let text = '';
  const spans = words.map((word) => {
    text += (text && word.separator) + word.text;
    const start = text.length - word.text.length;
    spots.length = text.length;
    const box = boxes.get(word);
    if (box) {
      const { left, top, right, bottom } = box;
      const height = LINE_HEIGHT * Math.max(bottom - top, usualHeight);
      spots.fill({ left, right, y: (top + bottom) / 2, height }, start);
    }
    return { word, start, end: text.length };
  });
  return { text, spots, spans };
}

/** The words that run the way most do, without second readings of one place. The rest is mostly gibberish. */
function mainText(words: readonly Word[]): Set<Word> {
  const sideOf = ({ toPicture }: Word) => upright(toPicture).join();
  const letters = new Map<string, number>();
  for (const word of words) letters.set(sideOf(word), (letters.get(sideOf(word)) ?? 0) + word.text.length);
  const [main] = [...letters].sort((a, b) => b[1] - a[1])[0] ?? [];
  const kept = new Set<Word>();
  for (const word of words.filter((word) => sideOf(word) === main)) {
    const [first] = kept;
    const isFirstPass = !first || first.toPicture === word.toPicture;
    const place = placeOf(word);
    const isRepeat = (other: Word) => other.toPicture !== word.toPicture && overlaps(placeOf(other), place);
    if (isFirstPass || ![...kept].some(isRepeat)) kept.add(word);
  }
  return kept;
}

/** The quarter turn after which writing that is placed by a matrix runs along x. */
function upright([a, b]: Matrix): Matrix {
  const [dx, dy] = Math.abs(a) >= Math.abs(b) ? [Math.sign(a), 0] : [0, Math.sign(b)];
  return [dx, -dy, dy, dx, 0, 0];
}

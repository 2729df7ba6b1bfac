import type { Range } from '../core/editable-text.js';
import { IDENTITY, invert, multiply, transformed } from '../core/geometry.js';
import type { Layout, Spot } from '../core/layout/pieces.js';
import type { Word } from './read-words.js';

/** A word's box hugs its ink. A line of type is about this much taller. */
const LINE_HEIGHT = 1.5;

/** A picture's words as one text. Their spots are given as the first pass saw the picture, which is level. */
export function layOutWords(words: readonly Word[]): Layout & { spans: Array<Range & { word: Word }> } {
  const toLevel = invert(words[0]?.toPicture ?? IDENTITY);
  const heights = words.map(({ box }) => box.bottom - box.top).sort((a, b) => a - b);
  const usualHeight = heights[heights.length >> 1] ?? 0;
  const spots: Array<Spot | undefined> = [];
  let text = '';
  const spans = words.map((word) => {
    text += (text && word.separator) + word.text;
    const start = text.length - word.text.length;
    const { left, top, right, bottom } = transformed(word.box, multiply(word.toPicture, toLevel));
    const height = LINE_HEIGHT * Math.max(word.box.bottom - word.box.top, usualHeight);
    spots.length = text.length;
    spots.fill({ left, right, y: -(top + bottom) / 2, height }, start);
    return { word, start, end: text.length };
  });
  return { text, spots, spans };
}

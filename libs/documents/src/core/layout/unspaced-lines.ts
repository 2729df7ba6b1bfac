import type { Rereading } from '../../format.js';
import type { Layout } from './pieces.js';

/** A character of the scripts that put no spaces between words, or of their punctuation. */
export const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff01-\uff60]/u;
/** So many characters on each side of a line break are read as one. */
const REACH = 40;
/** In line heights: a line that ends this near the margin was wrapped there. */
const RAGGED = 2.5;

/** Chinese and Japanese lines wrap in the middle of names and addresses, so each such seam is read again, closed up. */
export function wrappedLines({ text, spots }: Layout): Rereading[] {
  if (!UNSPACED.test(text)) return [];
  const margin = spots.reduce((right, spot) => Math.max(right, spot?.right ?? right), -Infinity);
  const lines = [...text.matchAll(/\S(?:.*\S)?/g)];
  return lines.slice(1).flatMap(({ 0: next, index: start }, at) => {
    const { 0: line, index } = lines[at]!;
    const end = index + line.length;
    const last = spots[end - 1];
    const isWrapped = last && margin - last.right < RAGGED * last.height && UNSPACED.test(line.at(-1)! + next[0]!);
    if (!isWrapped) return [];
    const [tail, head] = [line.slice(-REACH), next.slice(0, REACH)];
    return [
      { start: end - tail.length, end, after: head },
      { start, end: start + head.length, before: tail },
    ];
  });
}

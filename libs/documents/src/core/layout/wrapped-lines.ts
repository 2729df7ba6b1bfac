import type { Rereading } from '../../format.js';
import type { Layout } from './pieces.js';

/** A character of the scripts that put no spaces between words, or of their punctuation. */
export const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff01-\uff60]/u;
/** So many characters on each side of a line break are read as one. */
const REACH = 40;
/** In line heights: a line that ends this near the margin was wrapped there. */
const RAGGED = { unspaced: 2.5, number: 8 };

/**
 * Chinese and Japanese lines wrap in the middle of names and addresses, and any prose between the groups of a number.
 * Each such seam is read again, closed up.
 */
export function wrappedLines({ text, spots }: Layout): Rereading[] {
  const margin = spots.reduce((right, spot) => Math.max(right, spot?.right ?? right), -Infinity);
  const lines = [...text.matchAll(/\S(?:.*\S)?/g)];
  return lines.slice(1).flatMap(({ 0: next, index: start }, at) => {
    const { 0: line, index } = lines[at]!;
    const end = index + line.length;
    const last = spots[end - 1];
    const ragged = last ? (margin - last.right) / last.height : Infinity;
    const [tail, head] = [line.slice(-REACH), next.slice(0, REACH)];
    const isUnspaced = UNSPACED.test(tail.at(-1)! + head[0]!) && ragged < RAGGED.unspaced;
    // The rows of a table also end and begin with numbers, but not in the middle of a sentence.
    const isInNumber =
      /\p{Ll} [+(\d][\d ()/-]*$/u.test(tail) &&
      /^\d[\d /-]*[,.]? \p{Ll}|^\d[\d /-]*\.(?: |$)/u.test(head) &&
      ragged < RAGGED.number;
    if (!isUnspaced && !isInNumber) return [];
    const seam = isUnspaced || tail.endsWith('-') ? '' : ' ';
    return [
      { start: end - tail.length, end, after: seam + head },
      { start, end: start + head.length, before: tail + seam },
    ];
  });
}

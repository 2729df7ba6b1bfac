import type { Rereading } from '../../format.js';
import type { Piece } from './pieces.js';

const MAX_LENGTH = 80;
/** Without a colon, only a few words that do not begin in mid-sentence pass for a label. */
const LABEL = /^[^\p{Ll}\s]\S*(?: \S+){0,4}$|:$/u;
/** In line heights. Pieces are filed in strips this wide, so that each is compared with only a few. */
const STRIP = 1 / 3;
const NEARBY_STRIPS = [0, -1, 1, -2, 2];

/**
 * The pieces that stand beside or under a label, but were drawn apart from it, as when a template is filled in. Text
 * that follows its label in drawing order is left out, since the detector sees the two together.
 */
export function filledBlanks(pieces: readonly Piece[]): Rereading[] {
  const blanks: Rereading[] = [];
  const offer = ({ text, start, end }: Piece, { text: label }: Piece) => {
    const isValue = text.length <= MAX_LENGTH && !text.endsWith(':');
    if (isValue && isLabel(label)) blanks.push({ start, end, contexts: [label] });
  };
  for (const [piece, left] of neighbours(pieces, 'left', 'y', 1)) {
    if (left.order !== piece.order - 1) offer(piece, left);
  }
  for (const [piece, above] of neighbours(pieces, 'y', 'left', -1)) {
    const drop = above.y - piece.y;
    const isInOrder = piece.line - above.line === 0 || piece.line - above.line === 1;
    if (!isInOrder && drop > piece.height / 2 && drop < 2.5 * piece.height) offer(piece, above);
  }
  return blanks;
}

/** The same for text that was typed onto a scan, whose own pieces are the `printed` ones. */
export function filledScan(typed: readonly Piece[], printed: readonly Piece[]): Rereading[] {
  const isAt = (a: Piece, b: Piece) => Math.abs(a.y - b.y) < a.height / 2 && Math.abs(a.left - b.left) < a.height / 2;
  // What the scan's text layer repeats has been read there. The rest is put far from the typed text in order.
  const labels = printed
    .filter((piece) => isLabel(piece.text) && !typed.some((other) => isAt(piece, other)))
    .map((piece) => ({ ...piece, start: -1, line: -Infinity, order: -Infinity }));
  return labels.length > 0 ? filledBlanks([...typed, ...labels]).filter(({ start }) => start >= 0) : [];
}

function isLabel(text: string): boolean {
  return text.length <= MAX_LENGTH && /\p{L}/u.test(text) && LABEL.test(text);
}

/** Sweeps along one axis, and pairs each piece with the last one passed that is level with it on the other. */
function* neighbours(
  pieces: readonly Piece[],
  along: 'left' | 'y',
  across: 'left' | 'y',
  sign: 1 | -1,
): Generator<[Piece, Piece]> {
  const usualHeight = pieces.map(({ height }) => height).sort((a, b) => a - b)[pieces.length >> 1] ?? 1;
  const last = new Map<number, Piece>();
  for (const piece of pieces.toSorted((a, b) => sign * (a[along] - b[along]))) {
    const strip = Math.round(piece[across] / (STRIP * usualHeight));
    const tolerance = across === 'y' ? piece.height / 2 : piece.height;
    let nearest: Piece | undefined;
    for (const step of NEARBY_STRIPS) {
      const other = last.get(strip + step);
      if (!other || Math.abs(other[across] - piece[across]) > tolerance) continue;
      if (!nearest || sign * (other[along] - nearest[along]) > 0) nearest = other;
    }
    if (nearest) yield [piece, nearest];
    last.set(strip, piece);
  }
}

import type { Range } from '../core/editable-text.js';
import { sizeOf } from '../core/geometry.js';
import type { PdfiumPage } from './pdfium.js';

/** Line ends, gaps between columns, blanks to write on, and the space after a label. */
const BREAK = /[\r\n\t]+|[_…]{2,}|\.{4,}| {3,}|(?<=:) |$/g;
const MAX_LENGTH = 80;
/** Without a colon, only a few words that do not begin in mid-sentence pass for a label. */
const LABEL = /^[^\p{Ll}\s]\S*(?: \S+){0,4}$|:$/u;
/** In points. Pieces are filed in strips this wide, so that each is compared with only a few. */
const STRIP = 4;
const NEARBY_STRIPS = [0, -1, 1, -2, 2];

/** `x` runs along the writing and `y` up from it, however the page is turned. */
interface Piece extends Range {
  text: string;
  line: number;
  order: number;
  x: number;
  y: number;
  height: number;
  labels: string[];
}

/**
 * The stretches of a page's text that stand beside or under a label, but were drawn apart from it, as when a template
 * is filled in. Text that follows its label in drawing order is left out, since the detector sees the two together.
 */
export function filledBlanks(page: PdfiumPage, text: string): Array<Range & { labels: string[] }> {
  const pieces = piecesOf(page, text);
  for (const [piece, left] of neighbours(pieces, 'x', 'y', 1)) {
    if (left.order !== piece.order - 1) offer(piece, left);
  }
  for (const [piece, above] of neighbours(pieces, 'y', 'x', -1)) {
    const isInOrder = piece.line - above.line === 0 || piece.line - above.line === 1;
    const drop = above.y - piece.y;
    if (!isInOrder && drop > piece.height / 2 && drop < 2.5 * piece.height) offer(piece, above);
  }
  return pieces.filter(({ labels }) => labels.length > 0);
}

function offer(value: Piece, { text: label }: Piece): void {
  const isValue = value.text.length <= MAX_LENGTH && !value.text.endsWith(':');
  if (isValue && label.length <= MAX_LENGTH && /\p{L}/u.test(label) && LABEL.test(label)) value.labels.push(label);
}

function piecesOf(page: PdfiumPage, text: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  let line = 0;
  for (const { 0: gap, index } of text.matchAll(BREAK)) {
    const stretch = text.slice(from, index);
    const trimmed = stretch.trim();
    if (/[\p{L}\p{N}]/u.test(trimmed)) {
      const start = from + stretch.length - stretch.trimStart().length;
      const [[x, y], [dx, dy]] = [page.origin(start), page.direction(start)];
      const height = sizeOf(page.box(start))[Math.abs(dx) > Math.abs(dy) ? 1 : 0];
      const position = { x: x * dx + y * dy, y: y * dx - x * dy, height };
      const range = { start, end: start + trimmed.length };
      // Text of no size has no direction.
      if (Number.isFinite(position.x))
        pieces.push({ ...range, ...position, text: trimmed, line, order: pieces.length, labels: [] });
    }
    if (gap.includes('\n')) line++;
    from = index + gap.length;
  }
  return pieces;
}

/** Sweeps along one axis, and pairs each piece with the last one passed that is level with it on the other. */
function* neighbours(
  pieces: readonly Piece[],
  along: 'x' | 'y',
  across: 'x' | 'y',
  sign: 1 | -1,
): Generator<[Piece, Piece]> {
  const last = new Map<number, Piece>();
  for (const piece of pieces.toSorted((a, b) => sign * (a[along] - b[along]))) {
    const strip = Math.round(piece[across] / STRIP);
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

import type { Range } from '../editable-text.js';

/** Where text stands. `left` and `right` run along the writing and `y` up from it, however the page is turned. */
export interface Spot {
  left: number;
  right: number;
  y: number;
  height: number;
}

/** A page's or a picture's text, with the spot of each character that has one. */
export interface Layout {
  readonly text: string;
  spots: ReadonlyArray<Spot | undefined>;
}

/** Words that stand together on a line: a label, a value, a table's cell or a line of prose. */
export interface Piece extends Range, Spot {
  text: string;
  line: number;
  order: number;
}

/** Line ends, gaps and rules between columns, blanks to write on, the space after a label, and spaces that may be wide. */
const BREAK = /[\r\n\t|]+|[_…]{2,}|\.{4,}| {3,}|(?<=:) | |$/g;
/** In line heights. The space of a typewriter is just below it. */
const MAX_SPACE = 0.55;

export function piecesOf(layout: Layout): Piece[] {
  const { text, spots } = layout;
  const pieces: Piece[] = [];
  let from = 0;
  let line = 0;
  for (const { 0: gap, index } of text.matchAll(BREAK)) {
    if (gap === ' ' && text[index - 1] !== ':' && !isWide(spots[index - 1], spots[index + 1])) continue;
    const piece = pieceAt(layout, from, index);
    if (piece) pieces.push({ ...piece, line, order: pieces.length });
    if (gap.includes('\n')) line++;
    from = index + gap.length;
  }
  return pieces;
}

export function pieceAt({ text, spots }: Layout, from: number, to: number): Omit<Piece, 'line' | 'order'> | undefined {
  const stretch = text.slice(from, to);
  const trimmed = stretch.trim();
  const start = to - stretch.trimStart().length;
  const end = start + trimmed.length;
  const [first, last] = [spots[start], spots[end - 1]];
  if (!first || !last || !/[\p{L}\p{N}]/u.test(trimmed)) return undefined;
  return { start, end, text: trimmed, ...first, right: Math.max(first.right, last.right) };
}

function isWide(before?: Spot, after?: Spot): boolean {
  return !!before && !!after && Math.abs(after.left - before.right) > MAX_SPACE * before.height;
}

/** The pieces that are level with each other, from the top down and from left to right. */
export function rowsOf(pieces: readonly Piece[]): Piece[][] {
  const rows: Piece[][] = [];
  for (const piece of pieces.toSorted((a, b) => b.y - a.y)) {
    const first = rows.at(-1)?.[0];
    if (first && first.y - piece.y < Math.min(first.height, piece.height) / 2) rows.at(-1)!.push(piece);
    else rows.push([piece]);
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}

import { labelOfCell, withNameParts } from '@blotter/pii';
import type { Rereading } from '../../format.js';
import { type Layout, type Piece, pieceAt, type Spot } from './pieces.js';

const FEW_WORDS = /^\S+(?: \S+){0,4}$/;
/** A subheading, or a footer and the next page's header, may interrupt a table. More lines than this end it. */
const MAX_STRAY_ROWS = 3;
/** In line heights. */
const ALIGNED = 0.2;
const MAX_WRAP = 1.5;

interface Column extends Spot {
  /** Its heading, if that is a known label. */
  label?: string;
}

/** Finds tables by where their text stands, and gives cells their headings. A table may go on over the next pages. */
export class Columns {
  private columns: Column[] = [];
  private strays = 0;

  read(layout: Layout, rows: readonly Piece[][]): Rereading[] {
    const rereadings: Rereading[] = [];
    let isPageTop = true;
    for (const row of withWrappedHeadings(rows)) {
      const cells = this.place(row.flatMap((piece) => this.split(piece, layout)));
      const isInterrupted = !cells || (this.strays > 0 && !isPageTop);
      if (row.length > 1 && row.every(({ text }) => isHeading(text))) {
        const headings = withNameParts(row.map(({ text }) => text));
        const labels = headings.map((heading) => (labelOfCell(heading) ? heading : undefined));
        const known = labels.filter(Boolean).length;
        if (isInterrupted ? known > 0 || cells : known >= Math.max(2, row.length / 2)) {
          this.columns = known > 0 ? row.map((piece, index) => ({ ...piece, label: labels[index] })) : [];
          this.strays = 0;
          isPageTop = false;
          continue;
        }
      }
      if (!cells || (cells.size === 1 && this.strays > 0)) {
        if (++this.strays > MAX_STRAY_ROWS) this.columns = [];
        continue;
      }
      if (cells.size > 1) [this.strays, isPageTop] = [0, false];
      for (const [column, cell] of cells) {
        if (column.label && this.isValue(cell, column, cells.size))
          rereadings.push({ start: cell.start, end: cell.end, contexts: [column.label] });
      }
    }
    this.strays = Math.min(this.strays, 1);
    return rereadings;
  }

  /** A number at the right of its cell may all but touch the next one. */
  private split(piece: Piece, layout: Layout): Piece[] {
    if (this.columns.length === 0) return [piece];
    const starts = [...piece.text.matchAll(/(?<= )\S/g)]
      .map(({ index }) => piece.start + index)
      .filter((at) => this.columns.some(({ left }) => isAligned(left, layout.spots[at])));
    return [piece.start, ...starts].flatMap((start, index) => {
      const part = pieceAt(layout, start, starts[index] ?? piece.end);
      return part ? { ...piece, ...part } : [];
    });
  }

  /** The cell in each column, or nothing if this is no row of the table. */
  private place(row: readonly Piece[]): Map<Column, Piece> | undefined {
    if (this.columns.length === 0 || !row.some(({ text }) => FEW_WORDS.test(text))) return undefined;
    const cells = new Map<Column, Piece>();
    for (const [index, piece] of row.entries()) {
      const over = this.columns.filter((column) => overlap(column, piece));
      if (over.length > 1) return undefined;
      // Headings and their values may keep to different sides of the column.
      const beside = row.length === this.columns.length ? this.columns[index] : undefined;
      const column = over[0] ?? beside ?? this.columns.findLast(({ left }) => left < piece.left) ?? this.columns[0]!;
      const earlier = cells.get(column);
      if (earlier && earlier.order !== piece.order - 1) return undefined;
      cells.set(column, earlier ? { ...piece, start: earlier.start } : piece);
    }
    return cells;
  }

  /** A word by itself may be the next section's title, and the first of two columns may be a form's labels. */
  private isValue({ text }: Piece, column: Column, width: number): boolean {
    const mayBeLabel =
      width === 1 || (column === this.columns[0] && this.columns.length === 2 && !this.columns[1]!.label);
    return FEW_WORDS.test(text) && !text.endsWith(':') && (/\d/.test(text) || !mayBeLabel);
  }
}

function isHeading(text: string): boolean {
  return FEW_WORDS.test(text) && /\p{L}/u.test(text) && !/\d{3}|\S@|:$/.test(text);
}

function isAligned(left: number, spot?: Spot): boolean {
  return !!spot && Math.abs(spot.left - left) < ALIGNED * spot.height;
}

function overlap(a: Spot, b: Spot): boolean {
  return a.left < b.right && b.left < a.right;
}

/** Where a heading such as "Date of birth" takes several lines, those lines become one row. */
function withWrappedHeadings(rows: readonly Piece[][]): Piece[][] {
  const result: Piece[][] = [];
  for (const row of rows) {
    // Centred in its row, a heading of one line stands between the two lines of another.
    const recent = row.every(({ text }) => isHeading(text)) ? result.slice(-2) : [];
    const first = recent.findIndex((above) => row.some((lower) => above.some((upper) => continues(upper, lower))));
    result.push(first < 0 ? row : stacked([...result.splice(first - recent.length).flat(), ...row]));
  }
  return result;
}

function continues(upper: Piece, lower: Piece): boolean {
  if (!overlap(upper, lower) || upper.y - lower.y > MAX_WRAP * lower.height) return false;
  const both = `${upper.text} ${lower.text}`;
  if (!isHeading(both) || !labelOfCell(both)) return false;
  const own = labelOfCell(lower.text);
  return !own || own.kind === 'number' || (own.isWeak && !labelOfCell(upper.text));
}

/** Joins the pieces that stand above each other. */
function stacked(pieces: readonly Piece[]): Piece[] {
  const row: Piece[] = [];
  for (const piece of pieces) {
    const upper = row.find((other) => overlap(other, piece));
    if (!upper) row.push({ ...piece });
    else {
      const [left, right] = [Math.min(upper.left, piece.left), Math.max(upper.right, piece.right)];
      Object.assign(upper, { text: `${upper.text} ${piece.text}`, left, right, y: piece.y });
    }
  }
  return row.sort((a, b) => a.left - b.left);
}

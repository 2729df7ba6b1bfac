import type { Job, Place, Rereading } from '../../format.js';
import type { EditableText, Range } from '../editable-text.js';
import { Columns } from './columns.js';
import { filledBlanks, filledScan } from './filled-blanks.js';
import { type Layout, type Piece, piecesOf, rowsOf } from './pieces.js';

/** A header or footer has no more rows than this, and is set off from the body by this many line heights. */
const MARGIN_ROWS = 3;
const MARGIN_GAP = 2;
const MAX_LINE = 120;
const PAGE_NUMBER = /^(?:page )?[-– ]*\d{1,3}(?: ?(?:of|\/) ?\d{1,4})?[-– ]*$/i;

export interface Page extends Layout {
  edit: EditableText['edit'];
  place: Place;
  rereadings?: readonly Rereading[];
  mayBeValue?: boolean;
  /** The text of the pictures on the page. */
  pictures?: readonly Layout[];
}

interface Waiting {
  page: Page;
  rereadings: Rereading[];
  lastLines: Range[];
}

/** Offers pages in turn, with what their layout says: labels, headings, and the text that goes on after a page break. */
export class PageFlow {
  private readonly columns = new Columns();
  private waiting?: Waiting;

  constructor(private readonly job: Job) {}

  add(page: Page): void {
    // Reading back only searches, which takes no labels.
    const pieces = this.job.readingBack ? [] : piecesOf(page);
    const rows = rowsOf(pieces);
    const cells = this.columns.read(page, rows);
    const printed = pieces.length > 0 ? (page.pictures?.flatMap(piecesOf) ?? []) : [];
    const rereadings = [...(page.rereadings ?? []), ...cells, ...filledBlanks(pieces), ...filledScan(pieces, printed)];
    const current = {
      page: { ...page, text: setApart(page.text, cells) },
      rereadings,
      lastLines: outerLines(page.text, rows.toReversed(), -1),
    };
    if (this.waiting) join(this.waiting, current, outerLines(page.text, rows, 0));
    this.end();
    this.waiting = current;
  }

  /** Offers the page that is waiting for the next. */
  end(): void {
    if (!this.waiting) return;
    const { page, rereadings } = this.waiting;
    this.waiting = undefined;
    this.job.inspect(
      { text: page.text, edit: page.edit },
      { place: page.place, rereadings, mayBeValue: page.mayBeValue },
    );
  }
}

/** Puts tabs around cells, since the numbers in two of them may read as one with a space. */
function setApart(text: string, cells: readonly Range[]): string {
  const edges = new Set(cells.flatMap(({ start, end }) => [start - 1, end]));
  return edges.size > 0 ? text.replace(/ /g, (space, at: number) => (edges.has(at) ? '\t' : space)) : text;
}

/** The lines with which a page's body may begin or end: the outermost, and the next that is set off from it. */
function outerLines(text: string, rows: readonly Piece[][], side: 0 | -1): Range[] {
  return rows
    .slice(0, MARGIN_ROWS + 1)
    .map((row) => row.at(side)!)
    .filter((piece, index, all) => index === 0 || Math.abs(piece.y - all[index - 1]!.y) > MARGIN_GAP * piece.height)
    .map(({ start, end }) => {
      const lineEnd = end + text.slice(end, end + MAX_LINE).search(/[\r\n]|$/);
      const lineStart = Math.max(text.lastIndexOf('\n', start) + 1, start - MAX_LINE);
      return side === 0 ? { start, end: lineEnd } : { start: lineStart, end };
    })
    .filter(({ start, end }) => !PAGE_NUMBER.test(text.slice(start, end)))
    .slice(0, 2);
}

function join(first: Waiting, second: Waiting, firstLines: readonly Range[]): void {
  for (const last of first.lastLines) {
    const tail = first.page.text.slice(last.start, last.end);
    if (/\w{4}[.!?]$/.test(tail)) continue;
    for (const next of firstLines) {
      const head = second.page.text.slice(next.start, next.end);
      const isHyphenated = /\p{L}-$/u.test(tail) && /^\p{Ll}/u.test(head);
      const [before, seam] = isHyphenated ? [tail.slice(0, -1), ''] : [tail, '\n'];
      first.rereadings.push({ start: last.start, end: last.start + before.length, after: seam + head });
      second.rereadings.push({ ...next, before: before + seam });
    }
  }
}

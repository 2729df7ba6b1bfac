// A long text is read in pieces. Each is told how the table or statement that it stands in began.
import type { Passage } from '../scanner-types';
import { openStatementOf } from './sql';
import { tableBlocks } from './tables-in-text';

const BOUNDARIES = ['\n\n', '\n\r\n', '.\n', '.\r\n', '\n', '),(', '. ', '。', ' ', ','];

/** Cuts where a value is least likely to straddle the cut. */
export function endOfPiece(text: string, start: number, length: number): number {
  const end = start + length;
  if (end >= text.length) return text.length;
  const tailStart = end - Math.ceil(length / 10);
  const tail = text.slice(tailStart, end);
  for (const boundary of BOUNDARIES) {
    const at = tail.lastIndexOf(boundary);
    if (at >= 0) return tailStart + at + (boundary === '),(' ? 2 : boundary.length);
  }
  return end;
}

/** The `opening` for the piece that follows this one. */
export function openingAfter({ text, opening = '' }: Passage): string | undefined {
  const whole = opening + text;
  const statement = openStatementOf(whole);
  if (statement) return statement;
  const table = tableBlocks(whole).at(-1);
  return table && !whole.slice(table.end).trim()
    ? whole.slice(table.start, whole.indexOf('\n', table.start) + 1)
    : undefined;
}

import type { Span } from '../scanner-types';

/** A cell of delimited text. Its span takes in any quotes. */
export interface RawCell extends Span {
  /** What stands between the quotes, with inner ones still doubled. */
  text: string;
  isQuoted: boolean;
}

export const DELIMITERS = [',', ';', '\t', '|'];

/** The cells of the row that begins at `start`, and where the next row does. A quoted cell may hold line breaks. */
export function rowAt(
  text: string,
  start: number,
  delimiter: string,
): { cells: RawCell[]; next: number; isUnclosed: boolean } {
  const cells: RawCell[] = [];
  let isUnclosed = false;
  for (let at = start; ; at++) {
    const closed =
      text[at] === '"' || (text[at] === ' ' && text[at + 1] === '"') ? closingQuote(text, text.indexOf('"', at)) : at;
    isUnclosed ||= closed < 0;
    let end = Math.max(at, closed);
    while (end < text.length && text[end] !== delimiter && text[end] !== '\n' && text[end] !== '\r') end++;
    // With text after its closing quote, a cell's quotes are only characters.
    const isQuoted = closed > at && end === closed;
    const from = isQuoted ? text.indexOf('"', at) : at;
    cells.push({ text: isQuoted ? text.slice(from + 1, end - 1) : text.slice(at, end), start: from, end, isQuoted });
    at = end;
    if (text[at] !== delimiter) return { cells, next: at + (text.startsWith('\r\n', at) ? 2 : 1), isUnclosed };
  }
}

/** The offset after the quote that closes the one at `open`, or -1. */
function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at < 0 ? -1 : at + 1;
}

import { cueOf, labelOfCell } from '../labels/headings';
import type { Span } from '../scanner-types';
import { partAt, type Block, type Part } from './parts';
import { DELIMITERS, rowAt } from './rows';
import { Table, type Cell } from './table';

export interface CellInText extends Cell, Span {}

interface Row {
  cells: CellInText[];
  next: number;
}

/** Columns that are set apart by runs of spaces. */
const SPACES = '  ';
/** A line under the headings, or around a table that a database's client drew. */
const RULE = /[ \t|+=:\u2500-\u257f-]*(?:\r?\n|$)/y;
const LONGEST_ROW = 100_000;
/** Lines of prose may have fewer cells by chance. */
const LEAST_WIDTH_WITH_REMARKS = 4;

/** A table that adds a part for each way to read each cell. */
export function tableOf(text: string, parts: Part[]): Table<CellInText> {
  return new Table(({ start, end }, { contexts, isHeading, field, neighbours = [] }) => {
    for (const around of neighbours) parts.push(partAt(text, start, end, { ...around, field }));
    for (const context of contexts.length > 0 ? contexts : [undefined])
      parts.push(partAt(text, start, end, { context, isHeading, field }));
  });
}

/** Runs of lines with the same number of cells, as CSV, Markdown and the clients of databases write them. */
export function tableBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  for (let start = 0; start < text.length;) {
    const lineEnd = text.indexOf('\n', start);
    if (lineEnd < 0) break;
    const line = lineEnd - start < LONGEST_ROW ? text.slice(start, lineEnd) : '';
    const block = tableAt(text, start, line);
    if (block) blocks.push(block);
    start = block?.end ?? lineEnd + 1;
  }
  return blocks;
}

function tableAt(text: string, start: number, line: string): Block | undefined {
  let best: { first: Row; delimiter: string } | undefined;
  for (const delimiter of [...DELIMITERS, '│', '｜', SPACES]) {
    if (!line.includes(delimiter)) continue;
    const first = cellsAt(text, start, delimiter);
    if (first.cells.length <= (best?.first.cells.length ?? 1) || !mayBeginTable(line, first.cells, delimiter)) continue;
    if (cellsAt(text, afterRules(text, first.next), delimiter).cells.length === first.cells.length)
      best = { first, delimiter };
  }
  if (!best) return undefined;
  const parts: Part[] = [];
  const table = tableOf(text, parts);
  let end = start;
  for (let row = best.first; fits(row, best.first, best.delimiter);) {
    table.addRow(row.cells);
    end = Math.min(row.next, text.length);
    const next = afterRules(text, end);
    if (next >= text.length) break;
    if (/\n\r?\n/.test(text.slice(end - 1, next))) table.addRow([]);
    row = cellsAt(text, next, best.delimiter);
    if (fits(row, best.first, best.delimiter) || best.first.cells.length < LEAST_WIDTH_WITH_REMARKS) continue;
    // A remark or a subheading between two rows is plain text, and the columns go on after it.
    const following = cellsAt(text, row.next, best.delimiter);
    if (following.cells.length !== best.first.cells.length) break;
    parts.push(partAt(text, next, row.next));
    row = following;
  }
  return { start, end, parts };
}

/** Programs leave off the empty cells at the end of a row, or add one for a remark. */
function fits({ cells }: Row, { cells: { length } }: Row, delimiter: string): boolean {
  return cells.length === length || (delimiter !== SPACES && length > 2 && Math.abs(cells.length - length) === 1);
}

/** Prose has commas too, and code has tabs, bars and semicolons. */
function mayBeginTable(line: string, cells: CellInText[], delimiter: string): boolean {
  const filled = cells.filter(({ text }) => text);
  if (filled.length < 2 || /^[A-Z][A-Z\d]{2}\|.*\^|^(?:PID|NK1|PV1|MSH|EVN|OBX)\|\d|^(?:N|ADR)[:;]/.test(line))
    return false;
  const isHeader = filled.every(
    ({ text }) => text.length <= 40 && !/[:=@(){}]$|[=@]|: |\d{3}|[.!?]$(?<!no\.|nr\.)/i.test(text),
  );
  const labels = isHeader ? filled.filter(({ text }) => labelOfCell(text) ?? cueOf(text)?.roles === 1).length : 0;
  if (delimiter === SPACES) return labels > 0 && filled.length > 2;
  if (delimiter === ',' && /, /.test(line.replace(/"[^"]*"/g, ''))) return labels > 1;
  return (
    labels > 0 ||
    !(/^\s|[=(){};:]\s*$|\w[=(]|\|\|/.test(line) || (delimiter === ',' && /^\S*\d[ T]\d\d:\d\d:\d\d,\d{3} /.test(line)))
  );
}

function afterRules(text: string, start: number): number {
  for (RULE.lastIndex = start; start < text.length && RULE.test(text);) start = RULE.lastIndex;
  return start;
}

function cellsAt(text: string, start: number, delimiter: string): Row {
  if (delimiter === SPACES) {
    const end = text.includes('\n', start) ? text.indexOf('\n', start) : text.length;
    const cells = [...text.slice(start, end).matchAll(/\S+(?: \S+)*/g)];
    return {
      cells: cells.map(({ 0: cell, index }, column) => trimmedCell(cell, start + index, column)),
      next: end + 1,
    };
  }
  const { cells: all, next } = rowAt(text, start, delimiter);
  // A wiki sets its headings between double bars.
  const cells = text.startsWith('||', start) ? all.filter((_, index) => index % 2 === 0) : all;
  return {
    cells: cells.map((cell, column) => trimmedCell(cell.text, cell.start + Number(cell.isQuoted), column)),
    next,
  };
}

export function trimmedCell(cell: string, offset: number, column: number): CellInText {
  const text = cell.trim();
  const start = offset + cell.indexOf(text);
  return { text, start, end: start + text.length, column };
}

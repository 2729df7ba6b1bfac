import type { Finding } from '../scanner-types';
import { findInCell, labelOfHeading, withNameParts } from './headings';
import type { Label } from './labels';

const MAX_HEADING_WORDS = 5;
/** A cell for each way of separating them: tabs, bars, semicolons, commas and runs of spaces. */
const CELLS: [separator: string, cell: RegExp][] = [
  ...['\t', '|', ';', ','].map((separator): [string, RegExp] => [
    separator,
    new RegExp(`(?<=^|[${separator}])(?: ?"[^"]*"|[^${separator}]*)`, 'g'),
  ]),
  ['  ', /\S+(?: \S+)*/g],
];

interface Table {
  cell: RegExp;
  labels: (Label | undefined)[];
}

/** Finds the values under the column headings of tables that are pasted as text. */
export const findInTables = (text: string): Finding[] => (text.includes('\n') ? findInLines(text) : []);

function findInLines(text: string): Finding[] {
  const findings: Finding[] = [];
  let table: Table | undefined;
  for (const { 0: line, index: offset } of text.matchAll(/.+/g)) {
    const cells = table && [...line.matchAll(table.cell)];
    if (!table || cells?.length !== table.labels.length) {
      // A rule under the headings does not end the table.
      if (!/^[\s|+=:\u2500-\u257f-]*$/.test(line)) table = tableHeadedBy(line);
      continue;
    }
    for (const [column, { 0: cell, index }] of cells.entries()) {
      const label = table.labels[column];
      const quote = /^ ?"(?=.*"$)/.exec(cell)?.[0].length ?? 0;
      const start = offset + index;
      if (!label) continue;
      const end = start + cell.length - Math.sign(quote);
      for (const finding of findInCell(text, start + quote, end, label)) findings.push(finding);
    }
  }
  return findings;
}

function tableHeadedBy(line: string): Table | undefined {
  const cell = CELLS.find(([separator]) => line.includes(separator))?.[1];
  if (!cell || line.length > 2000 || /[.,!?]$|[:=@]|\d{3}/.test(line)) return undefined;
  const headings = line.match(cell) ?? [];
  if (headings.some((heading) => heading.trim().split(' ').length > MAX_HEADING_WORDS)) return undefined;
  const labels = withNameParts(headings).map(labelOfHeading);
  return labels.length > 1 && labels.some(Boolean) ? { cell, labels } : undefined;
}

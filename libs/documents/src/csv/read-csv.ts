import { DELIMITERS, rowAt } from '@blotter/pii';
import { type EditableText, overwrite, slice, whole } from '../core/editable-text.js';
import { inspectValue } from '../core/encoded-content.js';
import { type Cell, Table } from '../core/table.js';
import { corrupt } from '../document-error.js';
import type { Format } from '../format.js';
import { openTextFile } from '../text/text-file.js';

const SAMPLE_CHARACTERS = 32_768;
const FORMULA_START = /^[=+\-@]/;

export const readCsv: Format = (bytes, job) => {
  const { content, write } = openTextFile(bytes, job);
  const delimiter = delimiterOf(content.text.slice(0, SAMPLE_CHARACTERS));
  const table = new Table((cell, about) => inspectValue(cell, job, about), undefined, true);
  for (let at = 0, row = 1; at < content.text.length; row++) {
    const { cells, next, isUnclosed } = rowAt(content.text, at, delimiter);
    if (isUnclosed) throw corrupt('CSV file', `a quotation mark in row ${row} is never closed`);
    table.addRow(
      cells.map(({ text, start, end, isQuoted }, column): Cell => {
        const value = isQuoted ? text.replaceAll('""', '"') : text;
        return {
          content: cellText(slice(content, start, end), value, delimiter),
          column,
          place: { row, column: column + 1 },
        };
      }),
    );
    at = next;
  }
  return write;
};

/** The one that gives the most rows the same number of columns. */
function delimiterOf(sample: string): string {
  const declared = /^sep=(.)\r?\n/i.exec(sample)?.[1];
  if (declared) return declared;
  const lines = sample.replace(/"[^"]*"/g, '').split(/[\r\n]+/);
  const scores = DELIMITERS.map((delimiter) => {
    const counts = new Map<number, number>();
    for (const { length } of lines.map((line) => line.split(delimiter))) {
      if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
    }
    return Math.max(0, ...[...counts].map(([columns, count]) => count + columns / 1000));
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))]!;
}

function quoted(value: string): string {
  return `"${value.replaceAll('"', '""')}"`;
}

function cellText(source: EditableText, value: string, delimiter: string): EditableText {
  return whole(value, (edited) => {
    // A spreadsheet would run a stand-in such as +1 555 0100 as a formula.
    const text = FORMULA_START.test(edited) && !value.startsWith('=') ? `'${edited}` : edited;
    const needsQuotes = source.text.startsWith('"') || text.includes(delimiter) || /["\r\n]/.test(text);
    overwrite(source, needsQuotes ? quoted(text) : text);
  });
}

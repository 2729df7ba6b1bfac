import { DELIMITERS, rowAt } from '@blotter/pii';
import { type EditableText, overwrite, slice, whole } from '../core/editable-text.js';
import { inspectValue } from '../core/encoded-content.js';
import { type Cell, Table } from '../core/table.js';
import { corrupt } from '../document-error.js';
import type { About, Format } from '../format.js';
import { openTextFile } from '../text/text-file.js';

const SAMPLE_CHARACTERS = 32_768;
const FORMULA_START = /^[=+\-@]/;
const NEGATIVE_NUMBER = /^-\d+(?:[.,]\d+)?$/;
const SIGNED_DIGITS = /^[+-][\d\s().,/x-]+$/;

export const readCsv: Format = (bytes, job) => {
  const { content, write } = openTextFile(bytes, job);
  const delimiter = delimiterOf(content.text.slice(0, SAMPLE_CHARACTERS));
  const inspect = (cell: EditableText, about: About) => inspectValue(cell, job, about);
  // It is never ended, since a lone row of CSV is the headings of an empty table.
  const table = new Table(inspect, inspect);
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

/** A number, or a phone number that had its sign before, must stay as it is in other files, or it would not join. */
function becomesFormula(value: string, edited: string): boolean {
  if (!FORMULA_START.test(edited) || value.startsWith('=') || NEGATIVE_NUMBER.test(edited)) return false;
  return !(value[0] === edited[0] && SIGNED_DIGITS.test(edited));
}

function cellText(source: EditableText, value: string, delimiter: string): EditableText {
  return whole(value, (edited) => {
    const text = becomesFormula(value, edited) ? `'${edited}` : edited;
    const needsQuotes = source.text.startsWith('"') || text.includes(delimiter) || /["\r\n]/.test(text);
    overwrite(source, needsQuotes ? quoted(text) : text);
  });
}

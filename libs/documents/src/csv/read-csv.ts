import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { CsvError, type Options, parse } from 'csv-parse';
import { type EditableText, overwrite, slice, whole } from '../core/editable-text.js';
import { inspectValue } from '../core/encoded-content.js';
import { type Cell, Table } from '../core/table.js';
import { corrupt } from '../document-error.js';
import type { Format } from '../format.js';
import { chunksOf, openTextFile } from '../text/text-file.js';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_CHARACTERS = 32_768;
const FORMULA_START = /^[=+\-@]/;
const AS_SAVED: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: ['\r\n', '\n', '\r'] };

export const readCsv: Format = async (bytes, job) => {
  const { content, write } = openTextFile(bytes, job);
  const delimiter = delimiterOf(content.text.slice(0, SAMPLE_CHARACTERS));
  const table = new Table((cell, about) => inspectValue(cell, job, about));
  let at = 0;
  let row = 0;

  const addRow = (values: string[]) => {
    row++;
    const cells = values.map((value, index): Cell => {
      const length = lengthInSource(content.text, at, value);
      const source = slice(content, at, at + length);
      at += length + (content.text.startsWith('\r\n', at + length) ? 2 : 1);
      return { content: cellText(source, value, delimiter), column: index, place: { row, column: index + 1 } };
    });
    table.addRow(cells);
    return null;
  };
  try {
    await pipeline(Readable.from(chunksOf(content.text)), parse({ ...AS_SAVED, delimiter, on_record: addRow }));
  } catch (error) {
    throw error instanceof CsvError ? corrupt('CSV file', `a quotation mark in row ${row + 1} is never closed`) : error;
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

function lengthInSource(text: string, at: number, value: string): number {
  if (text[at] !== '"') return value.length;
  if (text.startsWith(quoted(value), at)) return quoted(value).length;
  // Text after the closing quote: the parser keeps the outer quotes and undoubles those inside.
  const inner = /"(?:[^"]|"")*"/y;
  inner.lastIndex = at;
  return value.length + (inner.exec(text)?.[0].slice(1, -1).match(/""/g)?.length ?? 0);
}

function cellText(source: EditableText, value: string, delimiter: string): EditableText {
  return whole(value, (edited) => {
    // A spreadsheet would run a stand-in such as +1 555 0100 as a formula.
    const text = FORMULA_START.test(edited) && !value.startsWith('=') ? `'${edited}` : edited;
    const needsQuotes = source.text.startsWith('"') || text.includes(delimiter) || /["\r\n]/.test(text);
    overwrite(source, needsQuotes ? quoted(text) : text);
  });
}

// The report of replacements, as CSV: where and why, with no value.
import { UnreadableScriptError } from './decide/unreadable';
import type { Scanner } from './scanner-types';

export const REPORT_HEADING = 'file,place,type,replacement,reason\n';

export interface Replaced {
  /** Such as `{ sheet: 'Staff', cell: 'B2' }`. */
  place: object;
  type: string;
  replacement: string;
  reason?: string;
}

/** These parts of a place are the file's own words, and may name someone. */
const isWorded = (key: string, value: unknown): value is string => typeof value === 'string' && key !== 'cell';

/** Rows without their first cell, since a file's name may be settled last. Call it once the scanner has seen the file. */
export function reportRows(replaced: readonly Replaced[], scanner: Scanner): string[] {
  const cleared = clearedSteps(replaced, scanner);
  return replaced.map(({ place, type, replacement, reason = '' }) => {
    const parts = Object.entries(place).flatMap(([key, value]) => {
      if (value === undefined || value === '') return [];
      return `${key} ${isWorded(key, value) ? value.replace(/[^/]+/g, (step) => cleared.get(step) ?? step) : String(value)}`;
    });
    return [parts.join(', '), type, replacement, reason].map(cell).join(',');
  });
}

export function reportLines(file: string, rows: readonly string[]): string {
  const first = cell(file);
  return rows.map((row) => `${first},${row}\n`).join('');
}

/** Each key, sheet name and so on of the places, with a label in place of what the scanner finds in it. */
function clearedSteps(replaced: readonly Replaced[], scanner: Scanner): Map<string, string> {
  const isKey = new Map<string, boolean>();
  for (const { place } of replaced) {
    for (const [key, value] of Object.entries(place)) {
      if (!isWorded(key, value)) continue;
      for (const step of value.split('/')) if (!/^\d{0,3}$/.test(step)) isKey.set(step, key === 'path');
    }
  }
  const steps = [...isKey.keys()];
  // Names of files join their words with these marks, or with a capital.
  const passages = steps.flatMap((step) =>
    [step, step.replace(/[_.+-]|(?<=\p{Ll})(?=\p{Lu})/gu, ' ')].map((text) => ({ text, isHeading: isKey.get(step) })),
  );
  try {
    const findings = scanner.find(passages);
    return new Map(
      steps.flatMap((step, at) => {
        const found = findings[2 * at]![0] ?? findings[2 * at + 1]![0];
        return found ? [[step, `[${found.type}]`]] : [];
      }),
    );
  } catch (error) {
    if (!(error instanceof UnreadableScriptError)) throw error;
    return new Map(steps.map((step) => [step, '*']));
  }
}

/** A spreadsheet takes a cell that opens with one of `=+-@` for a formula, unless an apostrophe comes first. */
function cell(value: string): string {
  const text = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Gives the line of each offset of a text, for offsets in rising order. */
export function lineCounter(text: string, firstLine = 1): (offset: number) => number {
  let line = firstLine;
  let nextBreak = text.indexOf('\n');
  return (offset) => {
    for (; nextBreak >= 0 && nextBreak < offset; line++) nextBreak = text.indexOf('\n', nextBreak + 1);
    return line;
  };
}

import { type EditableText, encoded, joined, slice, unescaped } from '../core/editable-text.js';
import { withoutEncodedWords } from '../core/encoded-content.js';
import type { About, Job } from '../format.js';
import type { Names } from './names.js';

const STRING = /"(?:[^"]|"")*"/g;
const CLOCK = /\b(?:TODAY|NOW)\(/i;
const TOKEN = new RegExp(
  [
    `(?<strings>${STRING.source}(?:\\s*&\\s*${STRING.source})*)`,
    /'(?<quotedSheets>(?:[^']|'')*)'!/.source,
    /(?<=[[@])(?<column>(?:'.|[^[\]'#@])+)(?=\])/.source,
    /#[A-Z/0]+[!?]?/.source,
    /(?<word>[\p{L}\p{N}_\\.]+)(?<sheetMark>!|:[\p{L}\p{N}_.]+!)?/u.source,
  ].join('|'),
  'gu',
);

/** Text in which one character is written twice to stand for itself. */
function doubling(source: EditableText, mark: string): EditableText {
  const escaped = encoded(source, (text) => text.replaceAll(mark, mark + mark));
  return unescaped(escaped, new RegExp(mark + mark, 'g'), () => mark);
}

/** Offers the strings, long numbers and names in a spreadsheet formula, so that it still parses after any edit. */
export function inspectFormula(formula: EditableText, job: Job, names: Names, about: About): void {
  for (const { 0: token, index, groups } of formula.text.matchAll(TOKEN)) {
    const { strings, quotedSheets, column, word, sheetMark } = groups!;
    const part = (start: number, length: number) => slice(formula, index + start, index + start + length);
    if (strings) {
      const pieces = [...token.matchAll(STRING)].map((match) =>
        doubling(part(match.index + 1, match[0].length - 2), '"'),
      );
      job.inspect(withoutEncodedWords(joined(pieces), job, about), about);
    } else if (quotedSheets ?? sheetMark) {
      const start = quotedSheets ? 1 : 0;
      // Either one sheet or a span of them, perhaps after the number of another workbook.
      for (const { 1: sheet = '', index } of token.slice(start, -1 - start).matchAll(/\[[^\]]*\]|([^:]+)/g)) {
        if (sheet) names.use('sheet', doubling(part(start + index, sheet.length), "'"));
      }
    } else if (column) {
      const escaped = encoded(part(0, token.length), (text) => text.replace(/[[\]#'@]/g, "'$&"));
      const name = unescaped(escaped, /'./g, (escape) => escape.slice(1));
      if (names.has('column', name.text)) names.use('column', name);
    } else if (word && /^\d{7,}$/.test(word)) {
      job.inspect(
        encoded(part(0, word.length), (text) => `"${text.replaceAll('"', '""')}"`),
        { ...about, searchOnly: true },
      );
    } else if (word && formula.text[index + word.length] !== '(' && names.has('range', word)) {
      names.use('range', part(0, word.length));
    }
  }
}

/** Whether a formula makes its result from its own text alone, with no cell, name or clock. */
export function isSelfContained(formula: string): boolean {
  const code = formula.replace(STRING, '0');
  if (/[[!:]|\bINDIRECT\(/i.test(code) || CLOCK.test(code)) return false;
  const words = code.match(/[\p{L}\p{N}_\\.]+\(?/gu) ?? [];
  return words.every((word) => word.endsWith('(') || /^(?:[\d.]+(?:E\d*)?|TRUE|FALSE)$/i.test(word));
}

/** Whether a formula puts its result together, rather than fetching it from a cell or from the clock. */
export function buildsValue(formula: string): boolean {
  const code = formula.replace(STRING, '0');
  return (
    /[&*^+-]|\b(?:CONCAT|TEXT|DATE|REPLACE|SUBSTITUTE|CHAR)\w*\(/i.test(code.replace(/'[^']*'!/g, '')) &&
    !CLOCK.test(code)
  );
}

export interface CellAddress {
  sheet: string;
  row: number;
  column: number;
}

const REFERENCE =
  /(?:'((?:[^']|'')+)'!|([\p{L}\p{N}_.]+)!)?\$?\b([A-Z]{1,3})\$?(\d+)(?::\$?([A-Z]{1,3})\$?(\d+))?(?![\w(])/gu;
const TERM = new RegExp(`${STRING.source}|${REFERENCE.source}|\\b\\d+\\b`, 'gu');
/** A larger range is a list to search or to add up, and not the pieces of one value. */
const MAX_RANGE_CELLS = 32;

/** The cells that a formula on `ownSheet` names. */
export function referencesIn(formula: string, ownSheet: string): CellAddress[] {
  return [...formula.replace(STRING, '0').matchAll(REFERENCE)].flatMap(
    ([, quoted, plain, left, top, right = left, bottom = top]) => {
      const sheet = quoted?.replaceAll("''", "'") ?? plain ?? ownSheet;
      const width = Math.max(0, columnNumber(right) - columnNumber(left) + 1);
      const length = width * (Number(bottom) - Number(top) + 1);
      return Array.from({ length: length <= MAX_RANGE_CELLS ? length : 0 }, (_, at) => ({
        sheet,
        row: Number(top) + Math.floor(at / width),
        column: columnNumber(left) + (at % width),
      }));
    },
  );
}

/** Functions that leave the gist of their first argument as it is. */
const FORMATTING = /\b(?:TEXT|UPPER|LOWER|PROPER|TRIM|VALUE|DATEVALUE)\(([^(),]*)(?:,\s*"[^"]*")?\)/gi;
const DATE = /\bDATE\(\s*([\w$]+)\s*,\s*([\w$]+)\s*,\s*([\w$]+)\s*\)/gi;
const TEXT_JOIN = /^(?:_xlfn\.)?TEXTJOIN\(("[^"]*")\s*,[^,]*,(.*)\)$/i;

/** The strings, numbers and cells of a formula that does nothing but format and join them. */
export function joinedTerms(formula: string, ownSheet: string): Array<string | CellAddress> | undefined {
  const [, separator, list] = TEXT_JOIN.exec(formula) ?? [];
  const plain = (list ? `CONCAT(${list})` : formula).replace(DATE, '$1&"-"&$2&"-"&$3').replace(FORMATTING, '$1');
  const shape = plain.replace(TERM, 'x').replace(/\s/g, '');
  if (!/^(?:x(?:&x)+|(?:_xlfn\.)?CONCAT(?:ENATE)?\(x(?:[,&]x)*\))$/.test(shape)) return undefined;
  const tokens = [...plain.matchAll(TERM)].map(([token]) => token);
  // Strings alone are inspected where they stand.
  if (!list && tokens.every((token) => token.startsWith('"'))) return undefined;
  const terms = tokens.flatMap<string | CellAddress>((token) => {
    if (token.startsWith('"')) return token.slice(1, -1).replaceAll('""', '"');
    return /^\d+$/.test(token) ? token : referencesIn(token, ownSheet);
  });
  return separator ? terms.flatMap((term) => [separator.slice(1, -1), term]).slice(1) : terms;
}

export function columnNumber(reference = ''): number {
  let number = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) number = number * 26 + (reference.charCodeAt(at) & 31);
  return number;
}

const BOOKMARK_FIELD = /^\s*(?:(?:PAGE|NOTE)?REF\s+|HYPERLINK\s+\\l\s+")([^\s"]+)/i;
const LAYOUT_FIELD = /^\s*(?:TOC|PAGE|NUMPAGES|SEQ|STYLEREF|DATE|TIME|FORMTEXT|FORMCHECKBOX|EMBED|SHAPE|MERGEFIELD)\b/i;

/** Offers a Word field code, such as HYPERLINK "mailto:…", without its keyword and switches. */
export function inspectFieldCode(code: EditableText, job: Job, names: Names, about: About): void {
  const bookmark = BOOKMARK_FIELD.exec(code.text);
  if (bookmark) names.use('bookmark', slice(code, bookmark[0].length - bookmark[1]!.length, bookmark[0].length));
  const skipped = (bookmark ?? /^\s*[A-Z]{2,}\s/.exec(code.text))?.[0].length ?? 0;
  const rest = encoded(slice(code, skipped, code.text.length), (text) => text.replace(/["\\]/g, ''));
  const text = rest.text.replace(/\\\* *\w+/g, (format) => ' '.repeat(format.length));
  job.inspect(withoutEncodedWords({ ...rest, text }, job, about), {
    ...about,
    searchOnly: LAYOUT_FIELD.test(code.text),
  });
}

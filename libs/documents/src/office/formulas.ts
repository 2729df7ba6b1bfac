import { type EditableText, encoded, joined, slice, unescaped } from '../core/editable-text.js';
import { withoutEncodedWords } from '../core/encoded-content.js';
import type { About, Job } from '../format.js';
import type { Names } from './names.js';

const STRING = /"(?:[^"]|"")*"/g;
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
  if (/[[!:]|\b(?:TODAY|NOW|INDIRECT)\(/i.test(code)) return false;
  const words = code.match(/[\p{L}\p{N}_\\.]+\(?/gu) ?? [];
  return words.every((word) => word.endsWith('(') || /^(?:[\d.]+(?:E\d*)?|TRUE|FALSE)$/i.test(word));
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

import { decodeHTMLStrict } from 'entities';
import { type Edit, type EditableText, encoded, slice, unescaped } from '../core/editable-text.js';
import { withoutEncodedWords } from '../core/encoded-content.js';
import { Table } from '../core/table.js';
import { TableInText } from '../core/table-in-text.js';
import type { About, Format, Rereading } from '../format.js';
import { openTextFile } from '../text/text-file.js';

const TABLE = /^(?=.*\|).*\r?\n(?=.*\|)(?=.*-)[ \t|:-]+\r?\n(?:(?=.*\|).*(?:\r?\n|$))*/gm;
const CELL = /(?:\\.|[^|\\\r\n])+|\|/g;
// An underscore inside a word is no emphasis, and may be part of an address.
const EMPHASIS =
  /(?<!\\)(?:\*{1,3}|~~|`{1,3})|(?<![\p{L}\p{N}\\])_{1,3}|(?<!\\)_{1,3}(?![\p{L}\p{N}])|<\/?(?:b|i|u|s|em|strong|mark|sub|sup|code)>/gu;
const ESCAPE = /\\[!-/:-@[-`{-~]|&#?\w{1,32};/g;
/** A value may wrap onto the next line of a quotation. */
const QUOTE_MARKS = /(?<=\S ?\r?\n)(?: {0,3}> ){1,8}(?=[\p{L}\p{N}])/gu;
/** A short value with a digit, under a heading or a term. */
const UNDER_LABEL = /^(?:#+ )?(\p{L}.{0,39})\r?\n(?:\r?\n(?:: +)?|: +)(?=.{0,39}\d)(.{1,40})$/gmu;
const HTML_TABLE_PART = /<(table)\b|<\/(tr)>|<t[dh]\b[^<>]*>([^<]*)/gi;
const PARAGRAPH_BREAK = /\n\r?\n/;
const PARTNER_DISTANCE = 500;

export const readMarkdown: Format = (bytes, job) => {
  const { content, write } = openTextFile(bytes, job);
  const inspect = (source: EditableText, about: About) => {
    const text = rendered(withoutEncodedWords(source, job, about));
    job.inspect(text, { ...about, rereadings: about.rereadings ?? labelledIn(text.text) });
  };

  let at = 0;
  let line = 1;
  const take = (end: number) => {
    const block = { source: slice(content, at, end), line };
    for (; at < end; at++) if (content.text[at] === '\n') line++;
    return block;
  };
  const takeProse = (end: number) => {
    const { source, line } = take(end);
    inspect(source, { place: { line } });
  };
  for (const match of content.text.matchAll(TABLE)) {
    takeProse(match.index);
    const { source, line } = take(match.index + match[0].length);
    readTable(source, line, new Table(inspect, inspect));
  }
  takeProse(content.text.length);
  return write;
};

function readTable(source: EditableText, firstLine: number, table: Table): void {
  let line = firstLine;
  for (const row of source.text.matchAll(/.+/g)) {
    let column = row[0].trimStart().startsWith('|') ? 0 : 1;
    const cells = [...row[0].matchAll(CELL)].flatMap(({ 0: cell, index }) => {
      if (cell === '|') column++;
      if (cell === '|' || /^[\s:-]*$/.test(cell)) return [];
      const start = row.index + index + cell.length - cell.trimStart().length;
      return { content: slice(source, start, start + cell.trim().length), column, place: { line, column } };
    });
    if (line++ !== firstLine + 1) table.addRow(cells);
  }
  table.end();
}

function labelledIn(prose: string): Rereading[] {
  const rereadings: Rereading[] = [];
  for (const { 0: all, 1: label, 2: value, index } of prose.matchAll(UNDER_LABEL)) {
    const end = index + all.length;
    rereadings.push({ start: end - value!.length, end, contexts: [label!] });
  }
  let table: TableInText | undefined;
  const row: Array<{ text: string; start: number }> = [];
  for (const { 0: all, 1: begins, 2: endsRow, 3: text = '', index } of prose.matchAll(HTML_TABLE_PART)) {
    if (begins) {
      rereadings.push(...(table?.end() ?? []));
      table = new TableInText();
    } else if (!endsRow) row.push({ text, start: index + all.length - text.length });
    else for (const cell of table?.addRow(row.splice(0)) ?? []) rereadings.push(cell);
  }
  return rereadings.concat(table?.end() ?? []);
}

/** The source without emphasis and escapes. Link targets, comments and code stay, so one reading covers them too. */
function rendered(source: EditableText): EditableText {
  const balanced: EditableText = {
    text: source.text,
    edit: (edits) => source.edit(edits.map((edit) => keepEmphasisPaired(source.text, edit))),
  };
  const literal = encoded(balanced, (replacement) => replacement.replace(/[*`|<\\]/g, '\\$&'));
  const plain = unescaped(
    unescaped(literal, QUOTE_MARKS, () => ''),
    EMPHASIS,
    () => '',
  );
  return unescaped(plain, ESCAPE, (escape) => (escape[0] === '&' ? decodeHTMLStrict(escape) : escape.slice(1)));
}

/** A value may take with it one mark of a pair. That mark moves to the side on which its partner is. */
function keepEmphasisPaired(text: string, edit: Edit): Edit {
  const marks = [...text.slice(edit.start, edit.end).matchAll(EMPHASIS)];
  if (marks.length === 0) return edit;
  const earlier = text
    .slice(Math.max(0, edit.start - PARTNER_DISTANCE), edit.start + 1)
    .split(PARAGRAPH_BREAK)
    .at(-1)!;
  const later = text.slice(edit.end - 1, edit.end + PARTNER_DISTANCE).split(PARAGRAPH_BREAK)[0]!;
  let before = '';
  let after = '';
  for (const [mark, inside] of groupMarks(marks)) {
    if (mark.startsWith('</')) after += mark.repeat(inside.length);
    else if (mark.startsWith('<')) before += mark.repeat(inside.length);
    else if (inside.length % 2 === 0) continue;
    else if (canClose(inside[0]!) && hasUnpaired(earlier, mark, canOpen, -1)) after += mark;
    else if (canOpen(inside.at(-1)!) && hasUnpaired(later, mark, canClose, 0)) before += mark;
  }
  return { ...edit, text: before + edit.text + after };
}

function groupMarks(marks: readonly RegExpExecArray[]): Map<string, RegExpExecArray[]> {
  const groups = new Map<string, RegExpExecArray[]>();
  for (const mark of marks) {
    if (!groups.has(mark[0])) groups.set(mark[0], []);
    groups.get(mark[0])!.push(mark);
  }
  return groups;
}

/** Whether the text has an odd one of these marks, and the one nearest to the value faces it. */
function hasUnpaired(text: string, mark: string, faces: typeof canOpen, nearest: 0 | -1): boolean {
  const marks = [...text.matchAll(EMPHASIS)].filter((each) => each[0] === mark && (canOpen(each) || canClose(each)));
  return marks.length % 2 === 1 && faces(marks.at(nearest)!);
}

function canOpen({ 0: mark, index, input }: RegExpExecArray): boolean {
  return flanks(mark, input.charAt(index + mark.length), input.charAt(index - 1));
}

function canClose({ 0: mark, index, input }: RegExpExecArray): boolean {
  return flanks(mark, input.charAt(index - 1), input.charAt(index + mark.length));
}

function flanks(mark: string, inner: string, outer: string): boolean {
  return mark[0] === '`' || (!/\s/.test(inner) && !(mark[0] === '_' && /[\p{L}\p{N}]/u.test(outer)));
}

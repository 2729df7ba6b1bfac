import { withNameParts } from '../labels/headings';
import type { FieldPath, Syntax } from '../scanner-types';
import { partAt, type Block } from './parts';
import { BACKSLASHED, COPIED, EITHER, STANDARD, stringAt, type Quoting } from './sql-strings';

const NAME = String.raw`[\w."\x60[\]]{1,200}`;
const CREATE_TABLE = String.raw`CREATE(?: UNLOGGED)? TABLE(?: IF NOT EXISTS)? (?<created>${NAME})\s*\((?<definitions>[^;]{1,20000})`;
const INTO = String.raw`(?:INSERT(?: IGNORE| OR \w+)? INTO|REPLACE INTO|COPY)\s+(?<table>${NAME})\s*(?:\((?<names>[^()]{1,20000})\)\s*)?`;
const ROWS_FOLLOW = String.raw`(?:OVERRIDING \w+ VALUE\s+)?VALUES\s*(?=\()|(?<isCopy>FROM stdin);\r?\n`;
/** As a dump writes them, at the start of a line. */
const ALTERATION = String.raw`^(?<altered>(?:ALTER TABLE ONLY|CREATE (?:UNIQUE )?INDEX) [^;]{1,2000};)`;
/** The lines in which `pg_dump` names an object, or gives `psql` a one-time key. */
const DUMP_NOTE = String.raw`^(?<note>-- (?:Data for )?Name: [^;\n]+; Type: [A-Z ]+;|\\(?:un)?restrict \w+$)`;
const STATEMENT = new RegExp(
  String.raw`\b(?:${CREATE_TABLE}|${INTO}(?:${ROWS_FOLLOW}))|${ALTERATION}|${DUMP_NOTE}`,
  'gim',
);

/** A string, a number or anything else, then what ends it. */
function valuePattern(inString: string): RegExp {
  const string = String.raw`(?:E'(?<escaped>${WITH_BACKSLASHES})|N?'(?<string>${inString}))'(?:::[\w ]+)?`;
  const other = String.raw`(?:[^,()']|\([^()]*\))*`;
  return new RegExp(String.raw`\s*(?:${string}|(?<number>-?\d[\d.]*)|(?<other>${other}))\s*(?<ending>[,)])`, 'dy');
}
const WITH_BACKSLASHES = String.raw`[^'\\]*(?:(?:''|\\[^])[^'\\]*)*`;
const VALUE = valuePattern(WITH_BACKSLASHES);
const STANDARD_VALUE = valuePattern(`[^']*(?:''[^']*)*`);
const NEXT_ROW = /\s*,\s*\(/y;
const IN_DEFINITION = /'(?:[^']|'')*'|--.*|\/\*[^]*?\*\/|[()]|\bCHECK(?=[\s(]+(?<checked>[\w"`]+))/gi;
const CONSTRAINT = /^(?:primary|foreign|unique|key|index|constraint|check)$/i;

const AS_NUMBER: Syntax = {
  isNumber: true,
  read: (source) => source,
  write: (value) => (/^-?\d+(?:\.\d+)?$/.test(value) ? value : `'${STANDARD.write(value, '')}'`),
};

interface Columns {
  names: string[];
  contexts: string[];
}

/** MySQL's dumps put a table's name in backticks, and most others give its schema. */
const quotingOf = (table: string): Quoting =>
  table.includes('`') ? BACKSLASHED : table.includes('.') ? STANDARD : EITHER;

const bare = (name: string) =>
  name
    .replace(/["`[\]]/g, '')
    .trim()
    .replace(/^.*\./, '');

/** A table's definition holds data only in its strings and comments. `first_name text` names nobody. */
function definitionAt(text: string, end: number, definitions: string): Block {
  const start = end - definitions.length;
  const block: Block = { start, end, parts: [] };
  // The values that a check allows are read as its column's, so that the rows still pass it.
  let check: { column: string; depth: number } | undefined;
  for (const { 0: piece, index, groups } of definitions.matchAll(IN_DEFINITION)) {
    const [from, to] = [start + index, start + index + piece.length];
    if (groups!.checked) check = { column: bare(groups!.checked), depth: 0 };
    else if (piece === '(' || piece === ')') {
      if (check && (check.depth += piece === '(' ? 1 : -1) === 0) check = undefined;
    } else if (check && piece.startsWith("'")) {
      const about = { context: check.column, field: { step: check.column } };
      block.parts.push(stringAt(text, { start: from + 1, end: to - 1 }, STANDARD, about));
    } else block.parts.push(partAt(text, from, to));
  }
  return block;
}

/** A comma in a string or in brackets, as in a default or a check, ends no column. */
function columnsIn(definitions: string): string[] {
  const items = [''];
  let depth = 0;
  for (const [piece] of definitions.matchAll(/'[^']*'|--.*|[^'(),-]+|[^]/g)) {
    if (piece === '(' || piece === ')') depth += piece === '(' ? 1 : -1;
    else if (depth === 0 && piece === ',') items.push('');
    else if (depth === 0 && !piece.startsWith('--')) items[items.length - 1] += piece;
  }
  return items.map((item) => bare(item.trim().split(/\s/)[0]!)).filter((name) => !CONSTRAINT.test(name));
}

/** The rows of `INSERT` and `COPY`, each value under its column. */
export function sqlBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  const columnsOf = new Map<string, string[]>();
  STATEMENT.lastIndex = 0;
  for (let statement; (statement = STATEMENT.exec(text));) {
    const { created, definitions, altered, note, table, names, isCopy } = statement.groups!;
    if (altered) blocks.push(definitionAt(text, STATEMENT.lastIndex, altered));
    if (note) blocks.push({ start: statement.index, end: STATEMENT.lastIndex, parts: [] });
    if (created) {
      columnsOf.set(bare(created), columnsIn(definitions!));
      if (text[STATEMENT.lastIndex] === ';') blocks.push(definitionAt(text, STATEMENT.lastIndex, definitions!));
    }
    if (!table) continue;
    const columns = withNameParts(names?.split(',').map(bare) ?? columnsOf.get(bare(table)) ?? []);
    // The `id` of `users` is a user's.
    const contexts = columns.map((name) =>
      /^(?:id|name)$/i.test(name) ? `${bare(table)} ${name}`.replace(/^users? name/i, 'name') : name,
    );
    const block = isCopy
      ? copiedRows(text, STATEMENT.lastIndex, { names: columns, contexts })
      : insertedRows(text, STATEMENT.lastIndex, { names: columns, contexts }, quotingOf(table));
    if (block.parts.length === 0) continue;
    blocks.push(block);
    STATEMENT.lastIndex = block.end;
  }
  return blocks;
}

function insertedRows(text: string, start: number, { names, contexts }: Columns, quoting: Quoting): Block {
  const block: Block = { start, end: start, parts: [] };
  const pattern = quoting === STANDARD ? STANDARD_VALUE : VALUE;
  let column = 0;
  let row: FieldPath = {};
  pattern.lastIndex = start + 1;
  for (let value; (value = pattern.exec(text));) {
    const { escaped, string, number, other } = value.indices!.groups!;
    const [from, to] = (escaped ?? string ?? number ?? other)!;
    const span = { start: from, end: to };
    const about = { context: contexts[column], field: { step: names[column], parent: row } };
    if (other) block.parts.push(partAt(text, from, to));
    else if (number) block.parts.push({ ...partAt(text, from, to, about), syntax: AS_NUMBER, toSource: () => span });
    else block.parts.push(stringAt(text, span, escaped ? BACKSLASHED : quoting, about));
    block.end = NEXT_ROW.lastIndex = pattern.lastIndex;
    column++;
    if (value.groups!.ending === ',') continue;
    if (!NEXT_ROW.test(text)) break;
    pattern.lastIndex = NEXT_ROW.lastIndex;
    column = 0;
    row = {};
  }
  return block;
}

function copiedRows(text: string, start: number, { names, contexts }: Columns): Block {
  const block: Block = { start, end: start, parts: [] };
  while (block.end < text.length && !text.startsWith('\\.', block.end)) {
    const lineEnd = text.indexOf('\n', block.end) + 1 || text.length;
    const cells = text
      .slice(block.end, lineEnd)
      .replace(/\r?\n$/, '')
      .split('\t');
    const row: FieldPath = {};
    let cellStart = block.end;
    cells.forEach((cell, column) => {
      const span = { start: cellStart, end: cellStart + cell.length };
      const about = { context: contexts[column], field: { step: names[column], parent: row } };
      if (cell !== '\\N') block.parts.push(stringAt(text, span, COPIED, about));
      cellStart = span.end + 1;
    });
    block.end = lineEnd;
  }
  return block;
}

/** The latest table's definition, and the head of the statement whose rows run on past the end of a text. */
export function openStatementOf(text: string): string | undefined {
  let [definition, head, rowsStart] = ['', '', 0];
  STATEMENT.lastIndex = 0;
  for (const { 0: statement, index, groups } of text.matchAll(STATEMENT)) {
    if (groups!.created) [definition, head] = [`${statement};\n`, ''];
    else if (groups!.table) [head, rowsStart] = [statement, index + statement.length];
  }
  const goesOn = /stdin;\s*$/i.test(head) ? !text.includes('\n\\.', rowsStart - 1) : /\),\s*$/.test(text.slice(-20));
  // A first row keeps the head a statement, whatever space the next piece begins with.
  const rows = /values\s*$/i.test(head) ? '(NULL),' : '';
  return definition + (goesOn && head ? head + rows : '') || undefined;
}

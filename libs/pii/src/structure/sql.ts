import { withNameParts } from '../labels/headings';
import type { FieldPath, Syntax } from '../scanner-types';
import { partAt, type Block, type Part } from './parts';
import { rowAt } from './rows';

const NAME = String.raw`[\w."\x60[\]]{1,200}`;
const STATEMENT = new RegExp(
  String.raw`\b(?:CREATE TABLE(?: IF NOT EXISTS)? (?<created>${NAME})\s*\((?<definitions>[^;]{1,20000})|` +
    String.raw`(?:INSERT(?: IGNORE| OR \w+)? INTO|REPLACE INTO|COPY)\s+(?<table>${NAME})\s*(?:\((?<names>[^()]{1,20000})\)\s*)?` +
    String.raw`(?:VALUES\s*(?=\()|(?<isCopy>FROM stdin);\r?\n))`,
  'gi',
);
/** A string, a number or anything else, then what ends it. */
const VALUE =
  /\s*(?:[NE]?'(?<string>(?:[^'\\]+|''|\\[^])*)'(?:::[\w ]+)?|(?<number>-?\d[\d.]*)|(?<other>(?:[^,()']|\([^()]*\))*))\s*(?<ending>[,)])/dy;
const NEXT_ROW = /\s*,\s*\(/y;
const CONSTRAINT = /^(?:primary|foreign|unique|key|index|constraint|check)$/i;

const IN_STRING: Syntax = {
  read: (source) => source.replace(/''|\\'/g, "'"),
  write: (value) => value.replaceAll("'", "''"),
};
const AS_NUMBER: Syntax = {
  isNumber: true,
  read: (source) => source,
  write: (value) => (/^-?\d+(?:\.\d+)?$/.test(value) ? value : `'${IN_STRING.write(value, '')}'`),
};

interface Columns {
  names: string[];
  contexts: string[];
}

const bare = (name: string) =>
  name
    .replace(/["`[\]]/g, '')
    .trim()
    .replace(/^.*\./, '');

/** A table's definition holds data only in its strings and comments. `first_name text` names nobody. */
function definitionAt(text: string, end: number, definitions: string): Block {
  const start = end - definitions.length;
  const parts = [...definitions.matchAll(/'(?:[^']|'')*'|--.*|\/\*[^]*?\*\//g)];
  return {
    start,
    end,
    parts: parts.map(({ 0: each, index }) => partAt(text, start + index, start + index + each.length)),
  };
}

/** The rows of `INSERT` and `COPY`, each value under its column. */
export function sqlBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  const columnsOf = new Map<string, string[]>();
  STATEMENT.lastIndex = 0;
  for (let statement; (statement = STATEMENT.exec(text));) {
    const { created, definitions, table, names, isCopy } = statement.groups!;
    if (created) {
      const defined = definitions!
        .replace(/\([^()]*\)/g, '')
        .split(',')
        .map((each) => bare(each.trim().split(/\s/)[0]!));
      columnsOf.set(
        bare(created),
        defined.filter((name) => !CONSTRAINT.test(name)),
      );
      if (text[STATEMENT.lastIndex] === ';') blocks.push(definitionAt(text, STATEMENT.lastIndex, definitions!));
      continue;
    }
    const columns = withNameParts(names?.split(',').map(bare) ?? columnsOf.get(bare(table!)) ?? []);
    // The `id` of `users` is a user's.
    const contexts = columns.map((name) =>
      /^(?:id|name)$/i.test(name) ? `${bare(table!)} ${name}`.replace(/^users? name/i, 'name') : name,
    );
    const block = (isCopy ? copiedRows : insertedRows)(text, STATEMENT.lastIndex, { names: columns, contexts });
    if (block.parts.length === 0) continue;
    blocks.push(block);
    STATEMENT.lastIndex = block.end;
  }
  return blocks;
}

function insertedRows(text: string, start: number, { names, contexts }: Columns): Block {
  const block: Block = { start, end: start, parts: [] };
  let column = 0;
  let row: FieldPath = {};
  VALUE.lastIndex = start + 1;
  for (let value; (value = VALUE.exec(text));) {
    const { string, number, other } = value.indices!.groups!;
    const [from, to] = (string ?? number ?? other)!;
    const part: Part = partAt(text, from, to, {
      context: other ? undefined : contexts[column],
      field: other ? undefined : { step: names[column], parent: row },
      syntax: string ? IN_STRING : number && AS_NUMBER,
    });
    if (number) part.toSource = () => ({ start: from, end: to });
    block.parts.push(part);
    block.end = NEXT_ROW.lastIndex = VALUE.lastIndex;
    column++;
    if (value.groups!.ending === ',') continue;
    if (!NEXT_ROW.test(text)) break;
    VALUE.lastIndex = NEXT_ROW.lastIndex;
    column = 0;
    row = {};
  }
  return block;
}

function copiedRows(text: string, start: number, { names, contexts }: Columns): Block {
  const block: Block = { start, end: start, parts: [] };
  while (block.end < text.length && !text.startsWith('\\.', block.end)) {
    const { cells, next } = rowAt(text, block.end, '\t');
    const row: FieldPath = {};
    cells.forEach((cell, column) => {
      if (cell.text !== '\\N')
        block.parts.push(
          partAt(text, cell.start, cell.end, {
            context: contexts[column],
            field: { step: names[column], parent: row },
          }),
        );
    });
    block.end = Math.min(next, text.length);
  }
  return block;
}

/** The latest table's definition, and the head of the statement whose rows run on past the end of a text. */
export function openStatementOf(text: string): string | undefined {
  let [definition, head, rowsStart] = ['', '', 0];
  STATEMENT.lastIndex = 0;
  for (const { 0: statement, index, groups } of text.matchAll(STATEMENT)) {
    if (groups!.created) [definition, head] = [`${statement};\n`, ''];
    else [head, rowsStart] = [statement, index + statement.length];
  }
  const goesOn = /stdin;\s*$/i.test(head) ? !text.includes('\n\\.', rowsStart - 1) : /\),\s*$/.test(text.slice(-20));
  // A first row keeps the head a statement, whatever space the next piece begins with.
  const rows = /values\s*$/i.test(head) ? '(NULL),' : '';
  return definition + (goesOn && head ? head + rows : '') || undefined;
}

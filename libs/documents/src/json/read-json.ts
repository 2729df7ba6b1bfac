import { labelOfCell, withNameParts } from '@blotter/pii';
import { visit } from 'jsonc-parser';
import { applyEdits, type EditableText, encoded, overwrite, slice, unescaped, whole } from '../core/editable-text.js';
import { inspectValue } from '../core/encoded-content.js';
import { isEmptyName, isNaming, isPartOfName, labelsFor } from '../core/labels.js';
import { corrupt, tooLarge } from '../document-error.js';
import type { Format, Job } from '../format.js';
import { openTextFile } from '../text/text-file.js';

const JSON_LINES = /^\s*[{[].*[}\]][ \t\r]*\n\s*[{[]/;
const ESCAPE = /\\(?:u[\da-f]{4}|.)/gi;
const COLUMNS_KEY = /^(?:columns|cols|headers?|fields)$/i;
const MAX_COLUMNS = 1000;
/** Bounds what a value inherits through wrappers, since it is read once for each. */
const MAX_CONTEXTS = 4;

interface Container {
  path: string;
  /** The key that names this container, or the nearest one above an array. */
  label?: string;
  /** The current member's key, in an object. */
  key?: string;
  index: number;
  /** What names the container as a whole, and so its items and a member called "value". */
  contexts: string[];
  /** The value of a member such as "name" or "type", which may say what a member called "value" holds. */
  describedAs?: string;
  /** Members that a later sibling may explain, which are inspected when the object ends. */
  waiting?: Array<{ key: string; inspect: (contexts: string[]) => void }>;
  /** An array's leading strings, which may be headings. */
  cells?: string[];
  /** The headings for the rows within this container. */
  headings?: string[];
  /** The headings for this array's own items. */
  columns?: string[];
  /** Redacted keys, with the keys that they replace. */
  renamed?: Map<string, string>;
}

export const readJson: Format = (bytes, job) => {
  const { content, write } = openTextFile(bytes, job);
  if (!JSON_LINES.test(content.text)) {
    readValue(content, job, { path: '', index: 0, contexts: [] });
    return write;
  }
  let line = 0;
  for (const { 0: record, index } of content.text.matchAll(/[^\n]*\n?/g)) {
    line++;
    if (record.trim())
      readValue(slice(content, index, index + record.length), job, { path: '', index: 0, contexts: [] }, line);
  }
  return write;
};

function readValue(source: EditableText, job: Job, root: Container, line?: number, depth = 0): void {
  const stack = [root];
  const placeOf = (path: string) => (line ? { line, path } : { path });
  const enter = () => {
    const parent = stack.at(-1)!;
    const step = parent.key?.replaceAll('~', '~0').replaceAll('/', '~1') ?? parent.index++;
    return {
      parent,
      path: parent === root ? root.path : `${parent.path}/${step}`,
      label: parent.key === undefined || isEmptyName(parent.key) ? parent.label : parent.key,
    };
  };
  const open = () => {
    if (depth + stack.length > job.limits.nesting) throw tooLarge('levels of nesting', job.limits.nesting);
    const { parent, path, label } = enter();
    const headings = parent.headings && { [parent.key === undefined ? 'columns' : 'headings']: parent.headings };
    stack.push({ path, label, index: 0, contexts: contextsIn(parent, parent.key), ...headings });
  };
  const close = () => finish(stack.pop()!, stack.at(-1)!);

  visit(
    source.text,
    {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty(key, offset, length) {
        const object = stack.at(-1)!;
        object.key = key;
        job.inspect(distinctKey(stringAt(source, offset, length), object), { place: placeOf(object.path) });
      },
      onLiteralValue(value: unknown, offset, length) {
        const { parent, path, label } = enter();
        const { key } = parent;
        const levels = depth + stack.length;
        const inspect = (contexts: string[]) => {
          const about = { place: placeOf(path), contexts };
          if (typeof value === 'number') {
            const token = slice(source, offset, offset + length);
            job.inspect(
              whole(token.text, (edited) => overwrite(token, JSON.stringify(edited))),
              about,
            );
          } else if (typeof value === 'string') {
            const content = stringAt(source, offset, length);
            if (isJson(value)) readValue(content, job, { path, label, index: 0, contexts }, line, levels);
            else inspectValue(content, job, about);
          }
        };
        if (key !== undefined && (isEmptyName(key) || isPartOfName(key)))
          (parent.waiting ??= []).push({ key, inspect });
        else inspect(contextsIn(parent, key));
        if (typeof value !== 'string') return;
        if (key === undefined) addCell(parent, value);
        else if (isNaming(key) && !labelOfCell(parent.describedAs ?? '')) parent.describedAs = value;
      },
      onComment(offset, length) {
        const comment = encoded(slice(source, offset, offset + length), (text) => text.replaceAll('*', '#'));
        job.inspect(comment, { place: placeOf(stack.at(-1)!.path) });
      },
      onError(_error, _offset, _length, errorLine, column) {
        throw corrupt('JSON file', `a syntax error at line ${line ?? errorLine + 1}, column ${column + 1}`);
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
}

/** The contexts of an object's member, or of an array's current item. */
function contextsIn(container: Container, key: string | undefined): string[] {
  const { contexts, columns, index, label, describedAs } = container;
  if (key !== undefined && !isEmptyName(key)) return labelsFor(key, label);
  const own = key === undefined ? columns?.[index - 1] : describedAs;
  return own === undefined ? contexts : [own, ...contexts].slice(0, MAX_CONTEXTS);
}

function addCell(array: Container, text: string): void {
  if (array.index <= MAX_COLUMNS && (array.cells?.length ?? 0) === array.index - 1) (array.cells ??= []).push(text);
}

/** Inspects the members that waited, and passes on what the container says about its siblings. */
function finish(container: Container, parent: Container): void {
  const { waiting = [], cells, index, describedAs } = container;
  withNameParts(waiting.map(({ key }) => key)).forEach((name, at) => {
    const { key, inspect } = waiting[at]!;
    inspect(name === key ? contextsIn(container, key) : [name]);
  });
  // Columns may be declared as `[{"name": "ssn"}]`.
  if (describedAs !== undefined && parent.key === undefined) addCell(parent, describedAs);
  const mayHead = parent.key === undefined ? parent.index === 1 && !parent.headings : COLUMNS_KEY.test(parent.key);
  if (!mayHead || cells?.length !== index) return;
  const headings = withNameParts(cells);
  if (headings.some(labelOfCell)) parent.headings = headings;
}

function stringAt(source: EditableText, offset: number, length: number): EditableText {
  const body = encoded(slice(source, offset + 1, offset + length - 1), (text) => JSON.stringify(text).slice(1, -1));
  return unescaped(body, ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string);
}

function isJson(text: string): boolean {
  if (!/^\s*[{[][^]*[}\]]\s*$/.test(text) || !text.includes('"')) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Two keys with one label would become one key, and a reader would lose a value. */
function distinctKey(key: EditableText, object: Container): EditableText {
  return {
    text: key.text,
    edit(edits) {
      const renamed = (object.renamed ??= new Map<string, string>());
      const edited = applyEdits(key.text, edits);
      const name = (renamed.get(edited) ?? key.text) === key.text ? edited : `${edited} ${renamed.size + 1}`;
      renamed.set(name, key.text);
      overwrite(key, name);
    },
  };
}

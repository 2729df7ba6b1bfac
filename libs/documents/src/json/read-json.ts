import { visit } from 'jsonc-parser';
import { applyEdits, type EditableText, encoded, overwrite, slice, unescaped, whole } from '../core/editable-text.js';
import { inspectValue } from '../core/encoded-content.js';
import { labelsFor } from '../core/labels.js';
import { corrupt, tooLarge } from '../document-error.js';
import type { Format, Job } from '../format.js';
import { openTextFile } from '../text/text-file.js';

const JSON_LINES = /^\s*[{[].*[}\]][ \t\r]*\n\s*[{[]/;
const ESCAPE = /\\(?:u[\da-f]{4}|.)/gi;

interface Container {
  path: string;
  /** The key that names this container, or the nearest one above an array. */
  label?: string;
  /** The current member's key, in an object. */
  key?: string;
  index: number;
  /** The value of a member such as "name" or "type", which may say what a member called "value" holds. */
  describedAs?: string;
  /** Redacted keys, with the keys that they replace. */
  renamed?: Map<string, string>;
}

export const readJson: Format = (bytes, job) => {
  const { content, write } = openTextFile(bytes);
  if (!JSON_LINES.test(content.text)) {
    readValue(content, job, { path: '', index: 0 });
    return write;
  }
  let line = 0;
  for (const { 0: record, index } of content.text.matchAll(/[^\n]*\n?/g)) {
    line++;
    if (record.trim()) readValue(slice(content, index, index + record.length), job, { path: '', index: 0 }, line);
  }
  return write;
};

function readValue(source: EditableText, job: Job, root: Container, line?: number, depth = 0): void {
  const stack = [root];
  const placeOf = (path: string) => (line ? { line, path } : { path });
  const enter = () => {
    const parent = stack.at(-1)!;
    const step = parent.key?.replaceAll('~', '~0').replaceAll('/', '~1') ?? parent.index++;
    return { parent, path: parent === root ? root.path : `${parent.path}/${step}`, label: parent.key ?? parent.label };
  };
  const open = () => {
    if (depth + stack.length > job.limits.nesting) throw tooLarge('levels of nesting', job.limits.nesting);
    const { path, label } = enter();
    stack.push({ path, label, index: 0 });
  };
  const close = () => void stack.pop();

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
        const contexts = labelsFor(label, parent.key === undefined ? undefined : parent.label, parent.describedAs);
        const about = { place: placeOf(path), contexts };
        if (typeof value === 'number') {
          const token = slice(source, offset, offset + length);
          job.inspect(
            whole(token.text, (edited) => overwrite(token, JSON.stringify(edited))),
            about,
          );
        } else if (typeof value === 'string') {
          const content = stringAt(source, offset, length);
          if (isJson(value)) readValue(content, job, { path, label, index: 0 }, line, depth + stack.length);
          else inspectValue(content, job, about);
          if (/^(?:name|key|type|label|field)$/i.test(parent.key ?? '')) parent.describedAs = value;
        }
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

import { JsonError, type JsonField, pointerOf, readJson as readFields, syntaxOf, viewOf } from '@blotter/pii';
import { applyEdits, type EditableText, slice } from '../core/editable-text.js';
import { inspectValue } from '../core/encoded-content.js';
import { corrupt, tooLarge } from '../document-error.js';
import type { Format, Job } from '../format.js';
import { openTextFile } from '../text/text-file.js';

const JSON_LINES = /^\s*[{[].*[}\]][ \t\r]*\n\s*[{[]/;

export const readJson: Format = (bytes, job) => {
  const { content, write } = openTextFile(bytes, job);
  if (!JSON_LINES.test(content.text)) {
    readValue(content, job);
    return write;
  }
  let line = 0;
  for (const { 0: record, index } of content.text.matchAll(/[^\n]*\n?/g)) {
    line++;
    if (record.trim()) readValue(slice(content, index, index + record.length), job, line);
  }
  return write;
};

function readValue(source: EditableText, job: Job, line?: number): void {
  function inspect(field: JsonField): void {
    const { kind, context, before, after, isHeading, parent } = field;
    const path = pointerOf(kind === 'key' ? parent : field);
    const about = {
      place: line ? { line, path } : { path },
      contexts: context === undefined ? [] : [context],
      before,
      after,
      isHeading,
      field: field.field,
      isNumber: kind === 'number',
    };
    if (kind === 'string') inspectValue(editable(field, source), job, about);
    else job.inspect(editable(field, source), about);
  }
  try {
    readFields(source.text, inspect, job.limits.nesting);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    if (error.fault === 'depth') throw tooLarge('levels of nesting', job.limits.nesting);
    throw corrupt('JSON file', `a syntax error at line ${line ?? error.line + 1}, column ${error.column + 1}`);
  }
}

function editable(field: JsonField, source: EditableText): EditableText {
  const { kind, text } = field;
  return {
    text,
    edit(edits) {
      const [syntax, { toSource }] = [syntaxOf(field), viewOf(field, source.text)];
      // A number is written anew as a whole, and a key must stay distinct as a whole.
      const own =
        kind === 'number' || kind === 'key' ? [{ start: 0, end: text.length, text: applyEdits(text, edits) }] : edits;
      source.edit(own.map((edit) => ({ ...toSource(edit), text: syntax.write(edit.text, text) })));
    },
  };
}

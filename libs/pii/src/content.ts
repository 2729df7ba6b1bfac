import type { Passage, Span } from './scanner-types';
import { readJson, type JsonContainer, type JsonField } from './structure/json';
import { MAX_DEPTH } from './structure/json-in-text';
import { syntaxOf } from './structure/json-syntax';

/** A text part, or a data part as parsed JSON. */
export type Content = { text: string } | { data: unknown };

/** Content as the strings that are scanned: all of a text, or the keys, strings and numbers of data in their order. */
export interface Opened {
  passages: (Passage | JsonField)[];
  json?: string;
}

export function open(content: Content): Opened {
  if ('text' in content) return { passages: [content] };
  const json = JSON.stringify(content.data) ?? 'null';
  const fields: JsonField[] = [];
  readJson(json, (field) => fields.push(field), MAX_DEPTH);
  return { passages: fields.sort((a, b) => a.start - b.start), json };
}

export interface Edit extends Span {
  text: string;
}

function edited(text: string, edits: readonly Edit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

/** Puts content together again from its passages' edits. */
export class Writer {
  private text = '';
  private readonly edits: Edit[] = [];
  private renamed?: Map<JsonContainer, Map<string, string>>;

  constructor(private readonly json: string | undefined) {}

  write(passage: Passage | JsonField, edits: Edit[]): void {
    if (!('kind' in passage)) this.text = edited(passage.text, edits);
    if (!('kind' in passage) || edits.length === 0) return;
    const { kind, text, start, end, parent } = passage;
    const source = syntaxOf(passage).write(edited(text, edits), text);
    this.edits.push({ start, end, text: kind === 'number' ? source : `"${source}"` });
    if (kind !== 'key') return;
    this.renamed ??= new Map();
    this.renamed.set(
      parent,
      (this.renamed.get(parent) ?? new Map<string, string>()).set(text, JSON.parse(`"${source}"`) as string),
    );
  }

  readonly keyOf = (parent: JsonContainer, key: string): string => this.renamed?.get(parent)?.get(key) ?? key;

  result(): Content {
    return this.json === undefined ? { text: this.text } : { data: JSON.parse(edited(this.json, this.edits)) };
  }
}

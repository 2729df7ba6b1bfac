import { replacementOf } from './replace/rewrite-finding';
import { TOKEN_PATTERN } from './replace/token';
import type { Finding, Passage, Replacer, Scanner, Span } from './scanner-types';
import { partsOf } from './structure';
import { pointerOf, readJson, type JsonContainer, type JsonField } from './structure/json';
import { MAX_DEPTH } from './structure/json-in-text';
import { syntaxOf } from './structure/json-syntax';

/** A text part, or a data part as parsed JSON. */
export type Content = { text: string } | { data: unknown };

interface Located {
  type: string;
  /** In code points of the original string. The end is exclusive. */
  start: number;
  end: number;
  utf16Start: number;
  utf16End: number;
  score: number;
  /** For data: the JSON Pointer of the string. */
  path?: string;
  /** Set when the string is the last key of `path` and not its value. */
  inKey?: true;
}

export interface Entity extends Located {
  text: string;
}

export interface RedactedEntity extends Located {
  replacement: string;
}

/** Content as the strings that are scanned: all of a text, or the keys, strings and numbers of data in their order. */
interface Opened {
  passages: (Passage | JsonField)[];
  json?: string;
}

function open(content: Content): Opened {
  if ('text' in content) return { passages: [content] };
  const json = JSON.stringify(content.data) ?? 'null';
  const fields: JsonField[] = [];
  readJson(json, (field) => fields.push(field), MAX_DEPTH);
  return { passages: fields.sort((a, b) => a.start - b.start), json };
}

/** Scans all contents at once, so that a value found in one is found in all. */
function scan(contents: readonly Content[], scanner: Scanner): (Opened & { findings: Finding[][] })[] {
  const opened = contents.map(open);
  const findings = scanner.find(opened.length === 1 ? opened[0]!.passages : opened.flatMap(({ passages }) => passages));
  let next = 0;
  return opened.map(({ passages, json }) => ({
    passages,
    json,
    findings: findings.slice(next, (next += passages.length)),
  }));
}

export function detectContents(contents: readonly Content[], scanner: Scanner): Entity[][] {
  return scan(contents, scanner).map(({ passages, findings }) => {
    const entities: Entity[] = [];
    passages.forEach((passage, index) => {
      for (const { type, start, end, utf16Start, utf16End, score } of withCodePoints(passage.text, findings[index]!)) {
        const entity = {
          type,
          text: passage.text.slice(utf16Start, utf16End),
          start,
          end,
          utf16Start,
          utf16End,
          score,
        };
        entities.push('kind' in passage ? Object.assign(entity, placeOf(passage)) : entity);
      }
    });
    return entities;
  });
}

/** @param isSpared Says which findings to leave as they are, given the number of their content. */
export function redactContents(
  contents: readonly Content[],
  scanner: Scanner,
  replacer: Replacer,
  isSpared?: (entity: Entity, content: number) => boolean,
): { content: Content; entities: RedactedEntity[] }[] {
  return scan(contents, scanner).map(({ passages, json, findings }, number) => {
    const entities: RedactedEntity[] = [];
    const writer = new Writer(json);
    passages.forEach((passage, index) => {
      const field = 'kind' in passage ? passage : undefined;
      const first = entities.length;
      const edits: Edit[] = [];
      withCodePoints(passage.text, findings[index]!).forEach((located, at) => {
        const finding = findings[index]![at]!;
        if (
          isSpared?.(
            { ...located, text: passage.text.slice(finding.start, finding.end), ...(field && placeOf(field)) },
            number,
          )
        )
          return;
        const { replacement, written } = replacementOf(passage.text, finding, replacer);
        edits.push({ start: finding.start, end: finding.end, text: written });
        entities.push(Object.assign(located, { replacement }));
      });
      writer.write(passage, edits);
      // A path must not give away the keys that were replaced.
      if (field) for (const entity of entities.slice(first)) Object.assign(entity, placeOf(field, writer.keyOf));
    });
    return { content: writer.result(), entities };
  });
}

/** Puts back the value of each token that `lookUp` knows, and lists the other tokens. */
export function restoreContent(
  content: Content,
  lookUp: (token: string) => string | undefined,
): { content: Content; unknown: string[] } {
  const unknown = new Set<string>();
  const { passages, json } = open(content);
  const writer = new Writer(json);
  for (const passage of passages) {
    const edits = tokensIn(passage.text).flatMap(({ start, end, syntax }) => {
      const token = passage.text.slice(start, end);
      const value = lookUp(token);
      if (value === undefined) unknown.add(token);
      return value === undefined ? [] : { start, end, text: syntax ? syntax.write(value, token) : value };
    });
    writer.write(passage, edits);
  }
  return { content: writer.result(), unknown: [...unknown] };
}

/** The tokens of a text, each with the syntax in which its value must be written. */
function tokensIn(text: string): Omit<Finding, 'type' | 'score'>[] {
  const spansIn = (some: string) =>
    [...some.matchAll(TOKEN_PATTERN)].map(({ 0: token, index }) => ({ start: index, end: index + token.length }));
  const spans = spansIn(text);
  const parts = spans.length > 0 ? (partsOf({ text }) ?? []) : [];
  const syntaxAt = new Map(
    parts.flatMap(({ text: own, toSource, syntax }) => spansIn(own).map((span) => [toSource(span).start, syntax])),
  );
  return spans.map((span) => ({ ...span, syntax: syntaxAt.get(span.start) }));
}

interface Edit extends Span {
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
class Writer {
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

function placeOf(field: JsonField, rename?: Writer['keyOf']): Pick<Located, 'path' | 'inKey'> {
  const path = pointerOf(field, rename);
  return field.kind === 'key' ? { path, inKey: true } : { path };
}

function withCodePoints(text: string, findings: Finding[]): Located[] {
  let unit = 0;
  let point = 0;
  const advanceTo = (offset: number) => {
    for (; unit < offset; point++) unit += (text.codePointAt(unit) ?? 0) > 0xffff ? 2 : 1;
    return point;
  };
  return findings.map(({ type, start, end, score }) => ({
    type,
    start: advanceTo(start),
    end: advanceTo(end),
    utf16Start: start,
    utf16End: end,
    score,
  }));
}

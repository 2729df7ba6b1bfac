import { visit } from 'jsonc-parser';
import { cueOf, labelOfCell, withNameParts } from '../labels/headings';
import type { Passage, Span } from '../scanner-types';
import { isEmptyName, isNaming, isPartOfName, labelFor } from './names';

/** A key, a string, a number or a comment. Its span is that of its source, with any quotes. */
export interface JsonField extends Passage, Span {
  kind: 'key' | 'string' | 'number' | 'comment';
  /** The object or array that it stands in. */
  parent: JsonContainer;
  /** Its key or index there. The root has none. */
  step: string | number | undefined;
}

export interface JsonContainer {
  parent?: JsonContainer;
  step?: string | number;
  depth: number;
  /** An object's keys. */
  keys: string[];
  resourceType?: string;
}

export class JsonError extends Error {
  constructor(
    readonly fault: 'syntax' | 'depth',
    /** From 0. */
    readonly line = 0,
    readonly column = 0,
  ) {
    super(fault === 'depth' ? 'data is nested more than its limit allows; flatten it' : 'The text is not JSON.');
  }
}

const COLUMNS_KEY = /^(?:columns|cols|headers?|fields)$/i;
const TURN_KEY = /^(?:content|text|message|body|utterance)$/i;
const WORD_KEY = /^(?:w|word|punctuated_word)$/i;
const MAX_COLUMNS = 1000;
/** So many words of a transcript on either side are read with each. */
const WORDS_AROUND = 6;
const LONGEST_QUESTION = 200;

interface Open extends JsonContainer {
  parent?: Open;
  /** The key that names it, or the nearest one above an array or a wrapper. */
  label?: string;
  /** What names it as a whole, and so its items and a member called "value". */
  context?: string;
  /** The current member's key, in an object. */
  key?: string;
  count: number;
  /** The value of a member such as "name" or "type", which may say what a member called "value" holds. */
  describedAs?: string;
  /** Members that a later sibling may explain. */
  waiting?: JsonField[];
  /** An array's leading strings, which may be headings. */
  cells?: string[];
  /** The headings for the rows within it. */
  headings?: string[];
  /** The headings for an array's own items. */
  columns?: string[];
  /** Of a list of turns: the last one. Of a list of words: those that still wait for the words after them. */
  lastTurn?: string;
  words?: JsonField[];
}

/** Gives each field of a JSON text, with what names it. Fields that wait for a sibling come late. */
export function readJson(text: string, take: (field: JsonField) => void, maxDepth: number, context?: string): void {
  let open: Open = { depth: 0, keys: [], count: 0, context, label: context };
  const nextStep = () => (open.depth === 0 ? undefined : (open.key ?? open.count++));
  const field = (
    kind: JsonField['kind'],
    value: string,
    start: number,
    length: number,
    step: JsonField['step'],
  ): JsonField => ({
    kind,
    text: value,
    context: undefined,
    isHeading: false,
    field: undefined,
    start,
    end: start + length,
    parent: open,
    step,
  });

  function begin(): void {
    if (open.depth >= maxDepth) throw new JsonError('depth');
    const step = nextStep();
    const { key, label, headings, depth } = open;
    open = {
      parent: open,
      step,
      depth: depth + 1,
      keys: [],
      count: 0,
      label: key === undefined || isEmptyName(key) ? label : key,
      context: contextIn(open, step),
      columns: key === undefined ? headings : undefined,
      headings: key === undefined ? undefined : headings,
    };
  }

  function end(): void {
    finish(open, take);
    open = open.parent!;
  }

  /** A value is its own place in its record. */
  function valueField(
    kind: JsonField['kind'],
    value: string,
    start: number,
    length: number,
    step: JsonField['step'],
  ): JsonField {
    const own = field(kind, value, start, length, step);
    return (own.field = own);
  }

  function literal(value: unknown, start: number, length: number): void {
    const step = nextStep();
    if (typeof value === 'number')
      place(valueField('number', text.slice(start, start + length), start, length, step), open, take);
    if (typeof value !== 'string') return;
    place(valueField('string', value, start, length, step), open, take);
    if (open.key === 'resourceType') open.resourceType = value;
    if (open.key === undefined) addCell(open, value);
    else if (isNaming(open.key) && !cueOf(open.describedAs ?? '')) open.describedAs = value.replace(/^\w+:\S*[/#]/, '');
  }

  visit(
    text,
    {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end,
      onArrayEnd: end,
      onLiteralValue: literal,
      onObjectProperty(key, start, length) {
        open.keys.push((open.key = key));
        const name = field('key', key, start, length, key);
        name.isHeading = true;
        name.field = open;
        take(name);
      },
      onComment: (start, length) => take(field('comment', text.slice(start, start + length), start, length, undefined)),
      onError(_error, _start, _length, line, column) {
        throw new JsonError('syntax', line, column);
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
}

/** Hands on a value now, or once what stands around it is known. */
function place(field: JsonField, open: Open, take: (field: JsonField) => void): void {
  const { key, parent: list } = open;
  if (key !== undefined && list && list.key === undefined && list.depth > 0) {
    if (WORD_KEY.test(key)) return addWord(list, field, take);
    if (TURN_KEY.test(key)) {
      if (list.lastTurn && /[?？:]\s*$/.test(list.lastTurn))
        field.before = `${list.lastTurn.slice(-LONGEST_QUESTION).trim()}\n`;
      list.lastTurn = field.text;
    }
  }
  if (key !== undefined && (isEmptyName(key) || isPartOfName(key))) return void (open.waiting ??= []).push(field);
  field.context = contextIn(open, field.step);
  take(field);
}

function addWord(list: Open, word: JsonField | undefined, take: (field: JsonField) => void): void {
  const words = (list.words ??= []);
  const textOf = (some: JsonField[]) => some.map(({ text }) => text).join(' ');
  if (word) words.push(word);
  // The first ones have been handed on already, and stay as what came before.
  for (
    let at = words.findIndex(({ after }) => after === undefined);
    at >= 0 && at < words.length - (word ? WORDS_AROUND : 0);
    at++
  ) {
    take(
      Object.assign(words[at]!, { before: `${textOf(words.slice(0, at))} `, after: ` ${textOf(words.slice(at + 1))}` }),
    );
  }
  if (words.length > 2 * WORDS_AROUND) words.shift();
}

function contextIn(open: Open, step: JsonField['step']): string | undefined {
  const { context, columns, label, describedAs, resourceType } = open;
  if (step === 'id' && resourceType && cueOf(resourceType)?.label) return `${resourceType} id`;
  if (typeof step === 'string' && !isEmptyName(step)) return labelFor(step, label);
  const own = typeof step === 'number' ? columns?.[step] : describedAs;
  // FHIR's identifiers are people's and their visits', whatever their form.
  if (context === 'identifier' && step === 'value' && !cueOf(own ?? '')?.label) return 'identifier value';
  if (own === undefined || context === undefined) return own ?? context;
  return cueOf(own) || !cueOf(context) ? own : context;
}

function addCell(array: Open, text: string): void {
  if (array.count <= MAX_COLUMNS && (array.cells?.length ?? 0) === array.count - 1) (array.cells ??= []).push(text);
}

/** Hands on the members that waited, and tells the parent what this container says about its siblings. */
function finish(open: Open, take: (field: JsonField) => void): void {
  const { waiting = [], cells, count, describedAs } = open;
  const parent = open.parent!;
  if (open.words) addWord(open, undefined, take);
  withNameParts(waiting.map(({ step }) => String(step))).forEach((name, at) => {
    const field = waiting[at]!;
    field.context = name === field.step ? contextIn(open, name) : name;
    take(field);
  });
  // Columns may be declared as `[{"name": "ssn"}]`.
  if (describedAs !== undefined && parent.key === undefined && waiting.length === 0) addCell(parent, describedAs);
  const mayHead = parent.key === undefined ? parent.count === 1 && !parent.headings : COLUMNS_KEY.test(parent.key);
  if (!mayHead || cells?.length !== count) return;
  const headings = withNameParts(cells);
  if (headings.some(labelOfCell)) parent.headings = headings;
}

/** A field's JSON Pointer. `rename` may give a key another name. */
export function pointerOf(
  { parent, step }: Pick<JsonContainer, 'parent' | 'step'>,
  rename?: (parent: JsonContainer, key: string) => string,
): string {
  if (!parent) return '';
  const own =
    typeof step === 'string' ? (rename?.(parent, step) ?? step).replaceAll('~', '~0').replaceAll('/', '~1') : step;
  return pointerOf(parent, rename) + (own === undefined ? '' : `/${own}`);
}

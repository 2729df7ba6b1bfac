import { type Finding, KnownValues, LETTERS_AND_DIGITS } from '@blotter/pii';
import { type Field, Inspector } from './core/inspector.js';
import { around } from './core/around.js';
import { Spared } from './core/spared.js';
import { DocumentError } from './document-error.js';
import type { DocumentInput, Place } from './format.js';
import { identify } from './identify/identify.js';
import { DEFAULT_LIMITS } from './limits.js';
import { readDocument } from './read-document.js';
import type { DetectOptions } from './redact-document.js';

/** Offsets count within the text at `place`: `start` and `end` in code points, the others in UTF-16 units. */
export interface DocumentEntity {
  type: string;
  text: string;
  score: number;
  start: number;
  end: number;
  utf16Start: number;
  utf16End: number;
  place: Place;
  /** With `surroundings`: the number by which it can be spared, and the text on each side. */
  field?: number;
  before?: string;
  after?: string;
}

interface ListOptions extends DetectOptions {
  maxFindings?: number;
  /** In characters. */
  surroundings?: number;
  /** For a caller that wants only what the scanner learns. The list may then lack repeats. */
  readsOnce?: boolean;
}

export async function detectDocument(input: DocumentInput, options: ListOptions): Promise<DocumentEntity[]> {
  const { scanner, password, maxFindings = Infinity, surroundings } = options;
  const spared = new Spared(options.spared);
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const type = await identify(input, limits);
  const values = new KnownValues(LETTERS_AND_DIGITS);
  const shared = {
    limits,
    password,
    name: input.name,
    pictures: options.pictures,
    unreadable: options.unreadable,
    // A face is no entity to list.
    keepsFaces: true,
    cache: new Map<string, unknown>(),
    removed: () => undefined,
  };

  async function detect(onProgress?: DetectOptions['onProgress']) {
    const entities: DocumentEntity[] = [];
    const list = (field: Field, all: Finding[], number: number) => {
      const findings = spared.without(field, all, number);
      if (entities.length + findings.length > maxFindings) throw tooManyToList(maxFindings);
      for (const entity of entitiesOf(field, findings))
        entities.push(
          surroundings ? { ...entity, field: number, ...around(field.content.text, entity, surroundings) } : entity,
        );
    };
    const inspector = new Inspector(values, list, scanner);
    await readDocument(input.bytes, type, { ...shared, inspector, onProgress, rasterize: 'needed' });
    return { entities, complete: !inspector.tookSeveralBatches };
  }

  // In a long file, a value found near the end may also stand near the start with nothing to give it away.
  const { entities, complete } = await detect(options.onProgress);
  return complete || options.readsOnce ? entities : (await detect()).entities;
}

function tooManyToList(limit: number): DocumentError {
  return new DocumentError(
    'too-large',
    `It has more than ${limit} findings, too many to list. Redact it, split it, or run \`blotter detect\`.`,
  );
}

function entitiesOf({ content: { text }, place = {} }: Field, findings: Finding[]): DocumentEntity[] {
  let units = 0;
  let codePoints = 0;
  const countTo = (offset: number): number => {
    for (; units < offset; codePoints++) units += text.codePointAt(units)! > 0xffff ? 2 : 1;
    return codePoints;
  };
  return findings.map(({ type, score, start, end }) => {
    const offsets = { start: countTo(start), end: countTo(end), utf16Start: start, utf16End: end };
    return { type, text: text.slice(start, end), score, ...offsets, place };
  });
}

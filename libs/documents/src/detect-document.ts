import type { Finding } from '@blotter/pii';
import { FoundValues } from './core/found-values.js';
import { type Field, Inspector } from './core/inspector.js';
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
}

export async function detectDocument(
  input: DocumentInput,
  options: DetectOptions & { maxFindings?: number },
): Promise<DocumentEntity[]> {
  const { scanner, password, maxFindings = Infinity } = options;
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const type = await identify(input, limits);
  const values = new FoundValues();
  const shared = { limits, password, cache: new Map<string, unknown>(), removed: () => undefined };

  async function detect(onProgress?: DetectOptions['onProgress']) {
    const entities: DocumentEntity[] = [];
    const list = (field: Field, findings: Finding[]) => {
      if (entities.length + findings.length > maxFindings) throw tooManyToList(maxFindings);
      addEntities(entities, field, findings);
    };
    const inspector = new Inspector(values, list, scanner);
    await readDocument(input.bytes, type, { ...shared, inspector, onProgress, rasterize: 'needed' });
    return { entities, complete: !inspector.tookSeveralBatches };
  }

  // In a long file, a value found near the end may also stand near the start with nothing to give it away.
  const { entities, complete } = await detect(options.onProgress);
  return complete ? entities : (await detect()).entities;
}

function tooManyToList(limit: number): DocumentError {
  return new DocumentError(
    'too-large',
    `It has more than ${limit} findings, too many to list. Redact it, split it, or run \`blotter detect\`.`,
  );
}

function addEntities(entities: DocumentEntity[], { content: { text }, place = {} }: Field, findings: Finding[]): void {
  let units = 0;
  let codePoints = 0;
  const countTo = (offset: number): number => {
    for (; units < offset; codePoints++) units += text.codePointAt(units)! > 0xffff ? 2 : 1;
    return codePoints;
  };
  for (const { type, score, start, end } of findings) {
    const offsets = { start: countTo(start), end: countTo(end), utf16Start: start, utf16End: end };
    entities.push({ type, text: text.slice(start, end), score, ...offsets, place });
  }
}

import {
  type Finding,
  KnownValues,
  LETTERS_AND_DIGITS,
  lineCounter,
  replacementOf,
  type Replacer,
  type Scanner,
} from '@blotter/pii';
import { type Field, Inspector } from './core/inspector.js';
import { Spared, type Spot } from './core/spared.js';
import { StandIns } from './core/stand-ins.js';
import { DocumentError } from './document-error.js';
import { atLeast, redactFileName } from './file-name.js';
import type { DocumentInput, Job, PictureOptions, Place } from './format.js';
import { fileType } from './identify/file-types.js';
import { identify, mediaTypeOf } from './identify/identify.js';
import { DEFAULT_LIMITS, type Limits } from './limits.js';
import { readDocument } from './read-document.js';

export interface DetectOptions extends PictureOptions {
  scanner: Scanner;
  password?: string;
  /** Counts pages, or else parts and embedded files. In a long part and while a result is read back, it repeats the last step as a sign of life. */
  onProgress?: (done: number, total: number) => void;
  limits?: Partial<Limits>;
  /** Occurrences to leave as they are. */
  spared?: readonly Spot[];
}

export interface RedactOptions extends DetectOptions {
  replacer: Replacer;
  /** Turns every PDF page into a picture, which leaves nothing of its fonts or spacing. */
  rasterize?: boolean;
  /** The least score of a finding in the file's name that the content does not bear out. A long number needs none. */
  nameThreshold?: number;
  onReplace?: (replaced: { place: Place; type: string; replacement: string; reason?: string }) => void;
}

export interface RedactedDocument {
  bytes: Buffer;
  name: string;
  mediaType: string;
  /** Replacements by type. */
  counts: Record<string, number>;
  /** The kinds of content that were left out. */
  removed: string[];
}

/** A value that is still there on reading back is edited again, then with the bluntest means, and then is fatal. */
const READ_BACKS: ReadonlyArray<Job['rasterize']> = ['needed', 'edited', 'needed'];

export async function redactDocument(input: DocumentInput, options: RedactOptions): Promise<RedactedDocument> {
  const { scanner, replacer, password } = options;
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const type = await identify(input, limits);
  const resultType = type.convertsTo ? fileType(type.convertsTo)! : type;
  const spared = new Spared(options.spared);
  const values = new KnownValues(LETTERS_AND_DIGITS);
  const counts: Record<string, number> = {};
  const removed = new Set<string>();
  const standIns = new StandIns();
  const shared = {
    limits,
    name: input.name,
    pictures: options.pictures,
    unreadable: options.unreadable,
    keepsFaces: options.keepsFaces,
    cache: new Map<string, unknown>(),
    removed: (what: string) => void removed.add(what),
  };
  let editedFields = 0;
  let steps = 1;

  function replace(field: Field, findings: Finding[]): void {
    const { content, place } = field;
    if (findings.length === 0) return;
    // A plain text is one field, with no place of its own.
    const lineAt = lineCounter(content.text);
    editedFields++;
    content.edit(
      findings.map((finding) => {
        const { type, start, end } = finding;
        const { replacement, written } = replacementOf(content.text, finding, replacer, field);
        options.onReplace?.({ place: place ?? { line: lineAt(start) }, type, replacement, reason: finding.reason });
        counts[type] = (counts[type] ?? 0) + 1;
        standIns.add(type, replacement);
        return { start, end, text: written };
      }),
    );
  }

  async function redact(): Promise<{ bytes: Buffer; name: string }> {
    const inspector = new Inspector(
      values,
      (field, findings, number) => replace(field, spared.without(field, findings, number)),
      scanner,
    );
    const rasterize = options.rasterize ? 'all' : 'needed';
    const onProgress = (done: number, total: number) => options.onProgress?.(done, (steps = total));
    const write = await readDocument(input.bytes, type, { ...shared, inspector, password, rasterize, onProgress });
    const nameInspector = new Inspector(values, replace, atLeast(options.nameThreshold ?? 0, scanner));
    const name = redactFileName(input.name, type, resultType, nameInspector);
    return { bytes: await write(), name };
  }

  /** Nothing if the file is clean, or else the file with what was left edited. */
  async function readBack(bytes: Buffer, rasterize: Job['rasterize']): Promise<Buffer | undefined> {
    // A made-up name may by chance share a word with a real one, which is then no sign of a leak.
    for (const standIn of standIns) {
      // Once a name is excused, its words are found.
      for (const { start, end } of values.find(standIn)) values.excuse(standIn.slice(start, end));
      for (const { start, end } of values.find(standIn)) values.excuse(standIn.slice(start, end));
    }
    editedFields = 0;
    spared.startReadingBack(values);
    const inspector = new Inspector(
      values,
      (field, findings) => replace(field, spared.withoutAllowed(field, findings)),
      undefined,
      scanner.fields,
    );
    const onProgress = () => options.onProgress?.(steps, steps);
    const write = await readDocument(bytes, resultType, {
      ...shared,
      inspector,
      rasterize,
      onProgress,
      readingBack: true,
    });
    return editedFields > 0 ? write() : undefined;
  }

  const result = await redact();
  for (const rasterize of READ_BACKS) {
    const edited = values.size > 0 && (await readBack(result.bytes, rasterize));
    if (!edited)
      return { ...result, mediaType: mediaTypeOf(resultType, input.mediaType), counts, removed: [...removed] };
    result.bytes = edited;
  }
  throw new DocumentError(
    'unverified',
    'The result still held personal data when it was read back, so it is withheld.',
  );
}

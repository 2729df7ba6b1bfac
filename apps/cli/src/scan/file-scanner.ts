import {
  collectGarbageEarly,
  detectDocument,
  DocumentError,
  pictureOptionsOf,
  type Place,
  redactDocument,
} from '@blotter/documents';
import { messageOf } from '@blotter/errors';
import { createReplacer, createScanner, KnownValues, reportRows, type Remembered, type Replaced } from '@blotter/pii';
import { basename, extname } from 'node:path';
import type { InputFile } from './inputs';
import { bytesOf } from './mailbox-parts';
import type { Run } from './options';
import type { Name } from './output-folder';
import type { Tokens } from './token-file';

// A name is a few words with no sentence around them, and a result that is renamed for nothing is hard to find.
const SURE_IN_A_NAME = 0.75;

export interface FileResult {
  /** A redacted file, or the JSON of entities with commas between them. */
  content: Buffer | string;
  isText: boolean;
  folders: Name[];
  name: Name;
  counts: Record<string, number>;
  removed: string[];
  tokens: Tokens;
  rows: string[];
  unmatchedFields: string[];
}

export type OnProgress = (done: number, total: number) => void;

/** Gives each file a scanner of its own, so that its result depends on no file that came before. */
export class FileScanner {
  private shared?: KnownValues;
  private readonly folderNames = new Map<string, string>();

  constructor(
    private readonly run: Run,
    private readonly onProgress?: OnProgress,
    private readonly onLearn?: (value: Remembered) => void,
  ) {
    collectGarbageEarly();
  }

  /** The values that are surely personal data in a file, for the other files to be searched for. */
  async survey(file: InputFile): Promise<Remembered[]> {
    const learned: Remembered[] = [];
    const scanner = createScanner(this.run.policy, { onLearn: (each) => learned.push(each) });
    await detectDocument(this.documentOf(await bytesOf(file), basename(file.path)), {
      ...this.options,
      scanner,
      readsOnce: true,
    });
    return learned;
  }

  /** Of two types for a value, the first holds. */
  share(values: Remembered[]): Promise<void> {
    this.shared ??= new KnownValues();
    for (const { type, value, score = 1 } of values) this.shared.learn(value, { type, score });
    return Promise.resolve();
  }

  async scan(file: InputFile): Promise<FileResult> {
    const { path, folders, part } = file;
    try {
      const bytes = await bytesOf(file);
      const result = await this[this.run.mode](bytes, basename(path), part?.messagesBefore);
      for (const original of folders)
        result.folders.push({ original, wanted: await this.folderName(original, result) });
      return result;
    } catch (error) {
      const isLocked = error instanceof DocumentError && error.code.startsWith('password');
      throw isLocked ? new Error(`${messageOf(error)} Give it with --password.`) : error;
    }
  }

  async redact(bytes: Buffer, name?: string, messagesBefore = 0): Promise<FileResult> {
    const { policy, key, options } = this.run;
    const scanner = createScanner(policy, { shared: this.shared, onLearn: this.onLearn });
    const tokens = new Map<string, string>();
    const replacer = createReplacer(policy, key, options.tokens === undefined ? { set: () => undefined } : tokens);
    const replaced: Replaced[] = [];
    const onReplace =
      options.report === undefined ? undefined : (each: Replaced) => void replaced.push(after(messagesBefore, each));
    const result = await redactDocument(this.documentOf(bytes, name), {
      ...this.options,
      scanner,
      replacer,
      onReplace,
    });
    const original = nameInFormatOf(name ?? result.name, result.name);
    return {
      content: result.bytes,
      isText: /^(?:text|message)\/|(json|mbox|[/+]xml)(;|$)/.test(result.mediaType),
      folders: [],
      name: { original, wanted: options.keepNames ? original : result.name },
      counts: result.counts,
      removed: result.removed,
      tokens: [...tokens],
      unmatchedFields: scanner.unmatchedFields(),
      rows: reportRows(replaced, scanner),
    };
  }

  async detect(bytes: Buffer, fileName?: string, messagesBefore = 0): Promise<FileResult> {
    const scanner = createScanner(this.run.policy, { shared: this.shared, onLearn: this.onLearn });
    const entities = await detectDocument(this.documentOf(bytes, fileName), { ...this.options, scanner });
    const counts: Record<string, number> = {};
    for (const { type } of entities) counts[type] = (counts[type] ?? 0) + 1;
    const name = `${fileName ?? ''}.json`;
    return {
      content: entities.map((entity) => JSON.stringify(after(messagesBefore, entity))).join(),
      isText: true,
      folders: [],
      name: { original: name, wanted: name },
      counts,
      removed: [],
      tokens: [],
      unmatchedFields: scanner.unmatchedFields(),
      rows: [],
    };
  }

  /** A folder's name is read as that of a file with nothing in it. Its tokens go with the first result in it. */
  private async folderName(original: string, first: FileResult): Promise<string> {
    if (this.run.mode === 'detect' || this.run.options.keepNames) return original;
    if (!this.folderNames.has(original)) {
      const { name, tokens } = await this.redact(Buffer.from('\n\n'), `${original}.txt`);
      this.folderNames.set(original, basename(name.wanted, '.txt'));
      first.tokens.push(...tokens);
    }
    return this.folderNames.get(original)!;
  }

  private documentOf(bytes: Buffer, name: string | undefined) {
    const { encoding } = this.run.options;
    return { bytes, name, takesActive: true, mediaType: encoding && `application/octet-stream; charset=${encoding}` };
  }

  private get options() {
    const { policy, options } = this.run;
    return {
      password: options.password,
      rasterize: policy.rasterize,
      ...pictureOptionsOf(policy),
      nameThreshold: SURE_IN_A_NAME,
      onProgress: this.onProgress,
    };
  }
}

/** Numbers a message of a mailbox's part as the whole does. */
function after<Found extends { place?: Place }>(messages: number, found: Found): Found {
  const { place } = found;
  return messages && place?.message ? { ...found, place: { ...place, message: messages + place.message } } : found;
}

/** An old Office file comes back in the newer format, under the extension of that. */
function nameInFormatOf(name: string, resultName: string): string {
  const [before, after] = [extname(name), extname(resultName)];
  return before && after.toLowerCase() === `${before.toLowerCase()}x` ? basename(name, before) + after : name;
}

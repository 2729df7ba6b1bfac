import type { Inspector } from './core/inspector.js';
import { DocumentError, tooLarge } from './document-error.js';
import type { DocumentInput, Job, Place, Write } from './format.js';
import type { FileType } from './identify/file-types.js';
import { identify } from './identify/identify.js';

export interface Reading extends Pick<Job, 'limits' | 'password' | 'readingBack' | 'rasterize' | 'cache' | 'removed'> {
  inspector: Inspector;
  onProgress?: Job['progress'];
}

interface Embedded {
  input: DocumentInput;
  place: Place;
  put: (redacted?: Buffer) => void;
}

/** Inspects a file and all the files inside it. Returns the function that writes it with the edits made. */
export async function readDocument(bytes: Buffer, type: FileType, reading: Reading): Promise<Write> {
  const { limits, inspector, onProgress } = reading;
  let unpacked = 0;

  async function read(bytes: Buffer, type: FileType, depth: number, outerPlace?: Place): Promise<Write> {
    const embedded: Embedded[] = [];
    const progress = depth === 0 && onProgress ? onProgress : () => undefined;
    let ownSteps = 0;
    const format = await type.load();
    const write = await format(bytes, {
      ...reading,
      encoding: type.encoding,
      embedded: depth > 0,
      inspect(content, { place, contexts, isHeading, before, after, field, isNumber, rereadings, searchOnly } = {}) {
        inspector.add({
          content,
          contexts,
          isHeading,
          before,
          after,
          field,
          isNumber,
          rereadings,
          searchOnly,
          place: outerPlace ? { ...place, ...outerPlace } : place,
        });
      },
      embed: (input, place, put) => embedded.push({ input, place: { ...place, ...outerPlace }, put }),
      unpacked(size) {
        unpacked += size;
        if (unpacked > limits.unpackedBytes) throw tooLarge('bytes when unpacked', limits.unpackedBytes);
      },
      progress: (done, total) => progress(done, (ownSteps = total)),
    });

    const writers: Array<Write | undefined> = [];
    for (const file of embedded) {
      writers.push(await readEmbedded(file, depth + 1));
      progress(ownSteps + writers.length, ownSteps + embedded.length);
    }
    if (ownSteps + embedded.length === 0) progress(1, 1);
    return async () => {
      for (const [index, { put }] of embedded.entries()) put(await writers[index]?.());
      return write();
    };
  }

  async function readEmbedded({ input, place }: Embedded, depth: number): Promise<Write | undefined> {
    if (depth > limits.depth) throw tooLarge('levels of files inside files', limits.depth);
    try {
      const type = await identify(input, limits);
      if (!type.convertsTo) return await read(input.bytes, type, depth, place);
    } catch (error) {
      if (!(error instanceof DocumentError) || error.code === 'too-large') throw error;
    }
    reading.removed('embedded files or pictures that cannot be inspected');
    return undefined;
  }

  const write = await read(bytes, type, 0);
  inspector.flush();
  return write;
}

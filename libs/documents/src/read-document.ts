import type { Inspector } from './core/inspector.js';
import { DocumentError, tooLarge } from './document-error.js';
import type { DocumentInput, Job, Place, RedactedMember, Write } from './format.js';
import { type FileType, fileType } from './identify/file-types.js';
import { identify, identifyMember } from './identify/identify.js';

export interface Reading extends Pick<
  Job,
  'limits' | 'password' | 'name' | 'pictures' | 'readingBack' | 'rasterize' | 'cache' | 'removed'
> {
  inspector: Inspector;
  onProgress?: Job['progress'];
}

interface Embedded {
  input: DocumentInput;
  place: Place;
  isMember?: boolean;
  put: (redacted?: RedactedMember) => unknown;
}

type WriteEmbedded = () => Promise<RedactedMember>;

/** Inspects a file and all the files inside it. Returns the function that writes it with the edits made. */
export async function readDocument(bytes: Buffer, type: FileType, reading: Reading): Promise<Write> {
  const { limits, inspector, onProgress } = reading;
  let unpacked = 0;

  async function read(bytes: Buffer, type: FileType, depth: number, name?: string, outerPlace?: Place): Promise<Write> {
    const embedded: Embedded[] = [];
    const progress = depth === 0 && onProgress ? onProgress : () => undefined;
    let ownSteps = 0;
    const format = await type.load();
    const write = await format(bytes, {
      ...reading,
      name,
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
          place: outerPlace ? within(outerPlace, place) : place,
        });
      },
      embed: (input, place, put) =>
        embedded.push({ input, place: within(outerPlace, place), put: (redacted) => put(redacted?.bytes) }),
      member: (input, place, put) => embedded.push({ input, place: within(outerPlace, place), put, isMember: true }),
      unpacked(size) {
        unpacked += size;
        if (unpacked > limits.unpackedBytes) throw tooLarge('bytes when unpacked', limits.unpackedBytes);
      },
      progress: (done, total) => progress(done, (ownSteps = total)),
    });

    const writers: Array<WriteEmbedded | undefined> = [];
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

  async function readEmbedded({ input, place, isMember }: Embedded, depth: number): Promise<WriteEmbedded | undefined> {
    if (depth > limits.depth) throw tooLarge('levels of files inside files', limits.depth);
    try {
      const type = isMember ? await identifyMember(input, limits) : await identify(input, limits);
      if (isMember || !type.convertsTo) {
        const write = await read(input.bytes, type, depth, input.name, place);
        const { mediaTypes, extensions } = fileType(type.convertsTo ?? type.format)!;
        const extension = type.convertsTo && extensions[0];
        return async () => ({
          bytes: await write(),
          mediaType: mediaTypes[0],
          encoding: type.writesUtf8 ? 'utf-8' : type.encoding,
          extension,
        });
      }
    } catch (error) {
      if (!(error instanceof DocumentError) || error.code === 'too-large') throw error;
    }
    reading.removed(`${isMember ? 'attachments or members' : 'embedded files or pictures'} that cannot be inspected`);
    return undefined;
  }

  const write = await read(bytes, type, 0, reading.name);
  inspector.flush();
  return write;
}

function within(outer: Place | undefined, inner: Place | undefined): Place {
  const place = { ...inner, ...outer };
  return outer?.member && inner?.member ? { ...place, member: `${outer.member}/${inner.member}` } : place;
}

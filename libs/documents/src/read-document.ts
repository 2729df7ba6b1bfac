import type { Field, Inspector } from './core/inspector.js';
import { OpenLabels } from './core/open-labels.js';
import { DocumentError, mostlyUnreadable, tooLarge } from './document-error.js';
import {
  type DocumentInput,
  type Job,
  type PictureOptions,
  type Place,
  type RedactedMember,
  SHORT_RUN,
  type Write,
} from './format.js';
import { type FileType, fileType } from './identify/file-types.js';
import { identify, identifyMember } from './identify/identify.js';

export interface Reading extends Pick<
  Job,
  'limits' | 'password' | 'name' | keyof PictureOptions | 'readingBack' | 'rasterize' | 'cache' | 'removed'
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

  async function read(
    bytes: Buffer,
    type: FileType,
    depth: number,
    name?: string,
    outerPlace?: Place,
    outerLabels?: OpenLabels,
  ): Promise<Write> {
    const labels = new ByMessage();
    const values: Field[] = [];
    const embedded: Embedded[] = [];
    const progress = depth === 0 && onProgress ? onProgress : () => undefined;
    let ownSteps = 0;
    const letters = { read: 0, unread: 0 };
    const format = await type.load();
    const write = await format(bytes, {
      ...reading,
      name,
      encoding: type.encoding,
      embedded: depth > 0,
      inspect(content, about = {}) {
        const { place, contexts, isHeading, before, after, field, isNumber, rereadings, searchOnly } = about;
        if (!reading.readingBack && !searchOnly)
          labels.of(outerPlace?.message ? outerPlace : place).see(content.text, about);
        letters.read += content.text.length;
        const own = {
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
        };
        if (about.mayBeValue) values.push(own);
        else inspector.add(own);
      },
      embed: (input, place, put) =>
        embedded.push({ input, place: within(outerPlace, place), put: (redacted) => put(redacted?.bytes) }),
      member: (input, place, put) => embedded.push({ input, place: within(outerPlace, place), put, isMember: true }),
      unread(count, guessed) {
        letters.unread += count;
        letters.read -= guessed;
      },
      unpacked(size) {
        unpacked += size;
        if (unpacked > limits.unpackedBytes) throw tooLarge('bytes when unpacked', limits.unpackedBytes);
      },
      progress: (done, total) => progress(done, (ownSteps = total)),
    });
    if (letters.unread > Math.max(SHORT_RUN, letters.read) && reading.unreadable !== 'allow') throw mostlyUnreadable();
    // Only a PDF reads its pictures itself.
    const labelsAround = type.family === 'pdf' ? labels.of(outerPlace) : outerLabels;
    for (const value of values) {
      const underLabels = { start: 0, end: value.content.text.length, contexts: labelsAround?.all };
      inspector.add({ ...value, rereadings: [...(value.rereadings ?? []), underLabels] });
    }

    const writers: Array<WriteEmbedded | undefined> = [];
    for (const file of embedded) {
      writers.push(await readEmbedded(file, depth + 1, labels.of(file.place)));
      progress(ownSteps + writers.length, ownSteps + embedded.length);
    }
    if (ownSteps + embedded.length === 0) progress(1, 1);
    return async () => {
      for (const [index, { put }] of embedded.entries()) put(await writers[index]?.());
      return write();
    };
  }

  async function readEmbedded(
    { input, place, isMember }: Embedded,
    depth: number,
    labels: OpenLabels,
  ): Promise<WriteEmbedded | undefined> {
    if (depth > limits.depth) throw tooLarge('levels of files inside files', limits.depth);
    try {
      const type = isMember ? await identifyMember(input, limits) : await identify(input, limits);
      if (isMember || !type.convertsTo) {
        const write = await read(input.bytes, type, depth, input.name, place, labels);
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
      if (!(error instanceof DocumentError) || ['too-large', 'not-installed'].includes(error.code)) throw error;
    }
    reading.removed(`${isMember ? 'attachments or members' : 'embedded files or pictures'} that cannot be inspected`);
    return undefined;
  }

  const write = await read(bytes, type, 0, reading.name);
  inspector.flush();
  return write;
}

/** The messages of a mailbox have nothing to do with each other's labels. */
class ByMessage {
  private readonly labels = new Map<number | undefined, OpenLabels>();

  of({ message }: Place = {}): OpenLabels {
    if (!this.labels.has(message)) this.labels.set(message, new OpenLabels());
    return this.labels.get(message)!;
  }
}

function within(outer: Place | undefined, inner: Place | undefined): Place {
  const place = { ...inner, ...outer };
  return outer?.member && inner?.member ? { ...place, member: `${outer.member}/${inner.member}` } : place;
}

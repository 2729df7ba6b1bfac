import { type FileEntry, Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from '@zip.js/zip.js';
import { corrupt, DocumentError, tooLarge } from '../document-error.js';

const OPTIONS = { useWebWorkers: false, checkSignature: true };
/** Entries carry no time, and none of the extensions that older Office programs cannot read. */
const PLAIN_ENTRIES = {
  zip64: false,
  extendedTimestamp: false,
  lastModDate: new Date(1980, 0, 1),
  useWebWorkers: false,
};

export class ZipArchive {
  private constructor(private readonly entries: ReadonlyMap<string, FileEntry>) {}

  static async open(bytes: Buffer, maxEntries: number): Promise<ZipArchive> {
    const entries = new Map<string, FileEntry>();
    const view = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    let count = 0;
    try {
      for await (const entry of new ZipReader(new Uint8ArrayReader(view), OPTIONS).getEntriesGenerator()) {
        if (++count > maxEntries) throw tooLarge('parts', maxEntries);
        if (!entry.directory) entries.set(entry.filename.replaceAll('\\', '/').toLowerCase(), entry);
      }
    } catch (error) {
      throw asDocumentError(error);
    }
    return new ZipArchive(entries);
  }

  /** In lower case, as names are compared. */
  get names(): string[] {
    return [...this.entries.keys()];
  }

  has(name: string): boolean {
    return this.entries.has(name.toLowerCase());
  }

  /** As declared. An entry that unpacks to more is cut off as corrupt. */
  sizeOf(name: string): number {
    return this.entries.get(name.toLowerCase())?.uncompressedSize ?? 0;
  }

  async *chunks(name: string): AsyncGenerator<Uint8Array> {
    const entry = this.entries.get(name.toLowerCase());
    if (!entry) throw corrupt('Office file', 'a part is missing');
    let fail: (error: unknown) => void;
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
      start: (controller) => void (fail = (error) => controller.error(error)),
    });
    const unpacking = entry.getData(writable, { preventClose: true }).then(() => writable.close());
    unpacking.catch((error) => fail(error));
    let size = 0;
    try {
      for await (const chunk of readable) {
        if ((size += chunk.length) > entry.uncompressedSize)
          throw corrupt('Office file', 'a part is larger than declared');
        yield chunk;
      }
    } catch (error) {
      throw asDocumentError(error);
    }
  }

  async read(name: string): Promise<Buffer> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of this.chunks(name)) chunks.push(chunk);
    return Buffer.concat(chunks);
  }
}

export type ZipContent = Buffer | AsyncIterable<Buffer>;

export async function writeZip(entries: Iterable<readonly [name: string, content: ZipContent]>): Promise<Buffer> {
  const writer = new ZipWriter(new Uint8ArrayWriter(), PLAIN_ENTRIES);
  for (const [name, content] of entries) {
    await writer.add(name, ReadableStream.from(Buffer.isBuffer(content) ? [content] : content));
  }
  const zip = await writer.close();
  return Buffer.from(zip.buffer, zip.byteOffset, zip.length);
}

function asDocumentError(error: unknown): DocumentError {
  return error instanceof DocumentError ? error : corrupt('Office file', 'its ZIP archive cannot be unpacked');
}

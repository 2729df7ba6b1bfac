import { pipeline } from 'node:stream/promises';
import { crc32, createDeflateRaw, createInflateRaw, deflateRawSync, inflateRawSync } from 'node:zlib';
import { type Entry, Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import { corrupt, DocumentError, tooLarge } from '../document-error.js';

// zip.js reads the directory. Its web streams cost milliseconds for each of a file's many small parts, so zlib does the rest.

const STORED = 0;
const DEFLATED = 8;
const LOCAL_HEADER_BYTES = 30;
/** A part up to this size is unpacked in one go, and a larger one in chunks of this size. */
const CHUNK_BYTES = 65_536;

export class ZipArchive {
  private constructor(
    private readonly bytes: Buffer,
    private readonly entries: ReadonlyMap<string, Entry>,
    /** Every file, in order, also where two have one name. */
    readonly members: readonly Entry[],
  ) {}

  static async open(bytes: Buffer, maxEntries: number): Promise<ZipArchive> {
    const entries = new Map<string, Entry>();
    const view = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    const members: Entry[] = [];
    let count = 0;
    try {
      for await (const entry of new ZipReader(new Uint8ArrayReader(view), {
        filenameValidation: 'tolerant',
      }).getEntriesGenerator()) {
        if (++count > maxEntries) throw tooLarge('parts', maxEntries);
        if (entry.directory) continue;
        members.push(entry);
        entries.set(entry.filename.replaceAll('\\', '/').toLowerCase(), entry);
      }
    } catch (error) {
      throw asDocumentError(error);
    }
    return new ZipArchive(bytes, entries, members);
  }

  static canUnpack({ encrypted, compressionMethod }: Entry): boolean {
    return !encrypted && (compressionMethod === STORED || compressionMethod === DEFLATED);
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

  async *chunks(name: string | Entry): AsyncGenerator<Buffer> {
    const entry = typeof name === 'string' ? this.entries.get(name.toLowerCase()) : name;
    if (!entry) throw corrupt('Office file', 'a part is missing');
    let size = 0;
    let checksum = 0;
    try {
      for await (const chunk of this.unpack(entry)) {
        if ((size += chunk.length) > entry.uncompressedSize) break;
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    } catch (error) {
      throw asDocumentError(error);
    }
    if (size !== entry.uncompressedSize || checksum !== entry.signature! >>> 0)
      throw corrupt('Office file or archive', 'a part is damaged');
  }

  async read(name: string | Entry): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.chunks(name)) chunks.push(chunk);
    return Buffer.concat(chunks);
  }

  private unpack({
    offset,
    compressedSize,
    uncompressedSize,
    compressionMethod,
  }: Entry): Iterable<Buffer> | AsyncIterable<Buffer> {
    const { bytes } = this;
    const start = offset + LOCAL_HEADER_BYTES + bytes.readUInt16LE(offset + 26) + bytes.readUInt16LE(offset + 28);
    const packed = bytes.subarray(start, start + compressedSize);
    if (compressionMethod === STORED) return [packed];
    if (uncompressedSize <= CHUNK_BYTES) return [inflateRawSync(packed, { maxOutputLength: CHUNK_BYTES })];
    return createInflateRaw({ chunkSize: CHUNK_BYTES }).end(packed);
  }
}

export type ZipContent = Buffer | AsyncIterable<Buffer>;

/** Entries carry no times, comments or extra fields. */
export async function writeZip(entries: Iterable<readonly [name: string, content: ZipContent]>): Promise<Buffer> {
  const files: Buffer[][] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const [text, content] of entries) {
    const { packed, size, checksum } = await pack(content);
    const packedSize = packed.reduce((sum, { length }) => sum + length, 0);
    const name = Buffer.from(text);
    // Version 2.0, a UTF-8 name, and midnight on 1 January 1980.
    const common = [shorts(20, 0x800, DEFLATED, 0, 33), longs(checksum, packedSize, size), shorts(name.length, 0)];
    files.push([longs(0x04034b50), ...common, name], packed);
    directory.push(Buffer.concat([longs(0x02014b50), shorts(20), ...common, shorts(0, 0, 0), longs(0, offset), name]));
    offset += LOCAL_HEADER_BYTES + name.length + packedSize;
  }
  const index = Buffer.concat(directory);
  const end = [
    longs(0x06054b50),
    shorts(0, 0, directory.length, directory.length),
    longs(index.length, offset),
    shorts(0),
  ];
  return Buffer.concat([...files.flat(), index, ...end]);
}

/** The packed bytes stay in pieces, so that a large part is copied only once. */
async function pack(content: ZipContent): Promise<{ packed: Buffer[]; size: number; checksum: number }> {
  if (Buffer.isBuffer(content))
    return { packed: [deflateRawSync(content)], size: content.length, checksum: crc32(content) };
  const result = { packed: [] as Buffer[], size: 0, checksum: 0 };
  async function* measured(source: AsyncIterable<Buffer>) {
    for await (const chunk of source) {
      result.size += chunk.length;
      // For an empty chunk, crc32 starts again from zero.
      if (chunk.length > 0) result.checksum = crc32(chunk, result.checksum);
      yield chunk;
    }
  }
  await pipeline(measured(content), createDeflateRaw(), async (pieces: AsyncIterable<Buffer>) => {
    for await (const piece of pieces) result.packed.push(piece);
  });
  return result;
}

const shorts = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
const longs = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);

function asDocumentError(error: unknown): DocumentError {
  return error instanceof DocumentError
    ? error
    : corrupt('Office file or archive', 'its ZIP structure cannot be unpacked');
}

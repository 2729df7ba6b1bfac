// A large mailbox is worked on in parts, each like a file of a folder, so that it is never in memory whole.
import { mailFormatOf, splitMailbox } from '@blotter/documents';
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { InputFile } from './inputs';

export const PART_BYTES = 4 << 20;
const HEAD_BYTES = 16 << 10;
const CHUNK_BYTES = 1 << 20;

export interface Part {
  start: number;
  end: number;
  messagesBefore: number;
  isLast: boolean;
}

export async function withMailboxesInParts(files: InputFile[]): Promise<InputFile[]> {
  const all: InputFile[] = [];
  for (const file of files) {
    // A file that cannot be read is named when its turn comes.
    const parts = file.fault || file.isPipe ? [] : await partsOf(file.path).catch(() => []);
    all.push(...(parts.length > 1 ? parts.map((part) => ({ ...file, part })) : [file]));
  }
  return all;
}

async function partsOf(path: string): Promise<Part[]> {
  const { size } = await stat(path);
  if (size <= 2 * PART_BYTES || mailFormatOf(await bytesBetween(path, 0, HEAD_BYTES)) !== 'mbox') return [];
  const parts: Part[] = [];
  let [start, messagesBefore] = [0, 0];
  const chunks = createReadStream(path, { end: size - 1, highWaterMark: CHUNK_BYTES });
  for await (const { bytes, messages } of splitMailbox(chunks, PART_BYTES)) {
    const end = start + bytes.length;
    parts.push({ start, end, messagesBefore, isLast: end === size });
    [start, messagesBefore] = [end, messagesBefore + messages];
  }
  return parts;
}

export function bytesOf({ path, part }: InputFile): Promise<Buffer> {
  return part ? bytesBetween(path, part.start, part.end) : readFile(path);
}

function bytesBetween(path: string, start: number, end: number): Promise<Buffer> {
  return buffer(createReadStream(path, { start, end: end - 1, highWaterMark: CHUNK_BYTES }));
}

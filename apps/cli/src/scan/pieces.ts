// Standard input, in pieces that can each be read alone and given back at once.
import { openText } from '@blotter/documents';
import { invalid, messageOf } from '@blotter/errors';
import { endOfPiece } from '@blotter/pii';
import { isUtf8 } from 'node:buffer';
import { fstatSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** The first piece is longer, so that most inputs are read whole, as a file is. */
const FIRST_PIECE_BYTES = 1 << 20;
const PIECE_BYTES = 1 << 17;
/** One JSON document is held longer still, since its keys say what its values are. */
const DOCUMENT_BYTES = 16 << 20;
/** How long a whole line waits for more. */
const WAIT_MS = 300;
const UNFINISHED_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY(?![^]*-----END )/;

export interface Piece {
  text: string;
  /** The bytes for another text in its place. */
  encode(text: string): Buffer;
}

/** Standard input as it comes, with what has not been taken yet. */
export class Input {
  isEnded = false;
  private chunks: Buffer[] = [];
  private length = 0;
  private readonly source = process.stdin[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
  private next?: Promise<IteratorResult<Buffer, undefined>>;
  // A file never keeps us waiting, and its pieces must not depend on the clock.
  private readonly canWait = !fstatSync(0).isFile();

  constructor() {
    if (process.stdin.isTTY) console.error('Reading standard input. End it with Ctrl-D.');
  }

  get bytes(): Buffer {
    if (this.chunks.length !== 1) this.chunks = [Buffer.concat(this.chunks)];
    return this.chunks[0]!;
  }

  /** Reads until it holds `wanted` bytes or the input ends, or until a line has waited long enough. */
  async fill(wanted: number, isPatient = false): Promise<void> {
    const done = new AbortController();
    let waited: Promise<void> | undefined;
    while (!this.isEnded && this.length < wanted) {
      this.next ??= this.source.next();
      const read = await (waited ? Promise.race([this.next, waited]) : this.next);
      if (!read) break;
      this.next = undefined;
      if (read.done) this.isEnded = true;
      else this.length += this.chunks[this.chunks.push(read.value) - 1]!.length;
      if (this.canWait && !isPatient && this.chunks.some((chunk) => chunk.includes('\n')))
        waited ??= sleep(WAIT_MS, undefined, { signal: done.signal }).catch(() => undefined);
    }
    done.abort();
  }

  take(length: number): Buffer {
    const { bytes } = this;
    this.chunks = [bytes.subarray(length)];
    this.length -= length;
    return bytes.subarray(0, length);
  }

  /** All that has not been taken, as it comes. */
  async *rest(): AsyncGenerator<Buffer> {
    do {
      await this.fill(FIRST_PIECE_BYTES, true);
      yield this.take(this.length);
    } while (!this.isEnded);
  }

  /** Reads as much as the first piece may be. */
  async start(): Promise<this> {
    await this.fill(FIRST_PIECE_BYTES);
    if (this.length >= FIRST_PIECE_BYTES && isOneDocument(this.bytes)) await this.fill(DOCUMENT_BYTES, true);
    return this;
  }
}

function isOneDocument(bytes: Buffer): boolean {
  return /^\ufeff?\s*(?:\[\s*)?\{(?![^\n]*\}\s*\n\s*\{)/.test(bytes.toString('utf8', 0, FIRST_PIECE_BYTES));
}

/** @param input One that has been started. */
export async function* piecesOf(input: Input, encoding: string | undefined): AsyncGenerator<Piece> {
  const charset = { fffe: 'utf-16le', feff: 'utf-16be' }[input.bytes.toString('hex', 0, 2)] ?? encoding;
  for (let limit = FIRST_PIECE_BYTES, isFirst = true; ; limit = PIECE_BYTES) {
    const { bytes, isEnded } = input;
    const end = isEnded ? bytes.length : endOfWholeLines(bytes, charset, bytes.length >= limit);
    if (end > 0) yield await opened(input.take(end), charset, isFirst);
    if (isEnded) return;
    isFirst &&= end === 0;
    await input.fill(Math.max(PIECE_BYTES, input.bytes.length + 1));
  }
}

/** @param isFull There must be a cut, if need be within a line. */
function endOfWholeLines(bytes: Buffer, charset: string | undefined, isFull: boolean): number {
  const isWide = /^(?:utf-?16|ucs-?2)/i.test(charset ?? '');
  const units = isWide ? Buffer.from(bytes.subarray(0, bytes.length & ~1)) : bytes;
  // In the other encodings, a line break, a space or a comma is one byte that is part of no other character.
  const text = isWide ? (/be$/i.test(charset!) ? units.swap16() : units).toString('utf16le') : units.toString('latin1');
  let end = text.lastIndexOf('\n') + 1;
  if (isFull && end < text.length / 2) end = endOfPiece(text, 0, text.length - 1);
  const keyStart = text.slice(0, end).search(UNFINISHED_KEY);
  if (keyStart >= 0 && (!isFull || keyStart > text.length / 2))
    end = text.lastIndexOf('\n', keyStart) + 1 || (isFull ? keyStart : 0);
  const isInCharacter = (at: number) =>
    isWide ? /[\udc00-\udfff]/.test(text.charAt(at)) : /[\x80-\xbf]/.test(text.charAt(at));
  for (let back = 0; back < 3 && text[end - 1] !== '\n' && end > 0 && isInCharacter(end); back++) end--;
  return isWide ? end * 2 : end;
}

async function opened(bytes: Buffer, charset: string | undefined, isFirst: boolean): Promise<Piece> {
  // Only the start of the input can show it to be a file of another format.
  if (!isFirst && charset === undefined && isUtf8(bytes) && !bytes.includes(0))
    return { text: bytes.toString(), encode: (text) => Buffer.from(text) };
  return openText(bytes, charset).catch((error: unknown) => {
    throw invalid(`standard input: ${messageOf(error)}`);
  });
}

/** Waits while whoever reads the output is behind. */
export async function writeOut(content: Buffer | string): Promise<void> {
  await new Promise((resolve) => process.stdout.write(content, resolve));
}

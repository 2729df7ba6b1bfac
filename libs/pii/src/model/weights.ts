import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ASSETS } from '../assets';
import type { Lexicon } from './features';
import { WordTable } from './word-table';

export const WIDTH = 96;
const RARE_WIDTH = 32;
const PAGE_BYTES = 0x10000;
const FILES = ['network.bin', 'common-words.bin', 'rare-words.bin', 'pieces.bin', 'word-uses.bin', 'word-senses.bin'];

// TypeScript declares WebAssembly only with the browser's types.
declare const WebAssembly: { Memory: new (options: { initial: number }) => { buffer: ArrayBuffer } };

/** The model's files, read straight into the kernel's memory, so that they are held once. */
export class Weights implements Lexicon {
  readonly memory: { buffer: ArrayBuffer };
  /** The address of the feature rows, after which come the layers. */
  readonly network: number;
  readonly common: WordTable;
  readonly rare: WordTable;
  readonly pieces: WordTable;
  private readonly uses: WordTable;
  private readonly senses: WordTable;
  private readonly bytes: Uint8Array;

  /** @param reserved The bytes to leave free at the start of the memory. */
  constructor(reserved = 0) {
    const paths = FILES.map((name) => join(ASSETS, name));
    const size = paths.reduce((sum, path) => sum + statSync(path).size, reserved);
    this.memory = new WebAssembly.Memory({ initial: Math.ceil(size / PAGE_BYTES) });
    const { buffer } = this.memory;
    this.bytes = new Uint8Array(buffer);
    let free = reserved;
    const [network, common, rare, pieces, uses, senses] = paths.map((path) => {
      const address = free;
      free += readInto(this.bytes.subarray(address), path);
      return address;
    });
    this.network = network!;
    this.common = new WordTable(buffer, common!, WIDTH);
    this.rare = new WordTable(buffer, rare!, RARE_WIDTH);
    this.pieces = new WordTable(buffer, pieces!, WIDTH);
    this.uses = new WordTable(buffer, uses!, 1);
    this.senses = new WordTable(buffer, senses!, 1);
  }

  usesOf(hash: number): number {
    return this.byteIn(this.uses, hash);
  }

  sensesOf(hash: number): number {
    return this.byteIn(this.senses, hash);
  }

  private byteIn(table: WordTable, hash: number): number {
    const index = table.indexOf(hash);
    return index < 0 ? 0 : this.bytes[table.rows + index]!;
  }
}

function readInto(target: Uint8Array, path: string): number {
  const file = openSync(path, 'r');
  try {
    let size = 0;
    for (let read; (read = readSync(file, target, size, target.length - size, size));) size += read;
    return size;
  } finally {
    closeSync(file);
  }
}

// Runs the tagger that training/network.py defines: five residual convolutions over word, spelling and shape rows.
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tokenize, type Token } from '../text/tokens';
import { keyOf, MAX_TRIGRAMS, SHAPE_ROWS, shapeRow, TRIGRAM_ROWS, trigramRow, wordHash } from './features';
import { WordTable } from './word-table';

/** Outside any name, then the beginning and the inside of each kind of name. */
export const TAGS = 9;
const WIDTH = 96;
const CODE_WIDTH = 32;
const OUTPUT_WIDTH = 16;
const ROW_BYTES = 2 * WIDTH;
const STATE_STEPS = 256;
const DILATIONS = [1, 2, 4, 8, 1];
/** How many tokens to each side can affect a tag. */
const REACH = DILATIONS.reduce((sum, step) => sum + step);
const WINDOW = 512;
/** Rows of zeros around a window, for the widest tap. The kernel's overrun of two rows fits in it too. */
const MARGIN = 8;
const STATE = MARGIN * ROW_BYTES;
const HIDDEN = STATE + (WINDOW + MARGIN) * ROW_BYTES;
const FILES = HIDDEN + (WINDOW + MARGIN) * ROW_BYTES;
const PAGE_BYTES = 0x10000;

interface Kernel {
  addRow(to: number, from: number, width: number): void;
  layer(...parameters: number[]): void;
}

// TypeScript declares WebAssembly only with the browser's types.
declare const WebAssembly: {
  Memory: new (options: { initial: number }) => { buffer: ArrayBuffer };
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Kernel };
};

export class Network {
  private readonly kernel: Kernel;
  private readonly numbers: Int16Array;
  private readonly common: WordTable;
  private readonly rare: WordTable;
  private readonly trigrams: number;
  private readonly shapes: number;
  private readonly layers: number;

  constructor(folder = join(dirname(require.resolve('blotter-a2a/package.json')), 'libs/pii/assets')) {
    const paths = ['network.bin', 'common-words.bin', 'rare-words.bin'].map((name) => join(folder, name));
    const bytes = paths.reduce((sum, path) => sum + statSync(path).size, FILES);
    const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
    const code = new WebAssembly.Module(readFileSync(join(folder, 'kernel.wasm')));
    this.kernel = new WebAssembly.Instance(code, { env: { memory } }).exports;
    this.numbers = new Int16Array(memory.buffer);

    let free = FILES;
    const [network, common, rare] = paths.map((path) => {
      const offset = free;
      free += readInto(new Uint8Array(memory.buffer, offset), path);
      return offset;
    }) as [number, number, number];
    this.trigrams = network;
    this.shapes = this.trigrams + TRIGRAM_ROWS * WIDTH;
    this.layers = this.shapes + SHAPE_ROWS * WIDTH;
    this.common = new WordTable(memory.buffer, common, WIDTH);
    this.rare = new WordTable(memory.buffer, rare, CODE_WIDTH);
  }

  /** Whether a word in lower case is mostly not a name, as with `mark` and `hill`. */
  isOrdinary(word: string): boolean {
    return this.common.isOrdinary(wordHash(keyOf(word)));
  }

  /** Calls `visit` with each window's tokens, in order, and `TAGS` scores for each. The scores' array is used again. */
  run(text: string, visit: (tokens: Token[], logits: Float64Array) => void): void {
    // Windows overlap by the network's reach, so the result is that of one pass over everything.
    for (let from = 0, first = 0; ; first = REACH) {
      const tokens = tokenize(text, from, WINDOW);
      const isLast = tokens.length < WINDOW;
      const last = isLast ? tokens.length : WINDOW - REACH;
      this.embed(text, tokens, from);
      this.mix(tokens.length);
      this.readLogits(first, last);
      visit(tokens.slice(first, last), logits);
      if (isLast) return;
      from = tokens[WINDOW - 2 * REACH - 1]!.end;
    }
  }

  private readLogits(first: number, last: number): void {
    for (let row = first, to = 0; row < last; row++) {
      for (let tag = 0; tag < TAGS; tag++) logits[to++] = this.numbers[HIDDEN / 2 + row * WIDTH + tag]! / STATE_STEPS;
    }
  }

  private embed(text: string, tokens: Token[], from: number): void {
    this.clear(STATE, tokens.length);
    for (let index = 0, row = STATE; index < tokens.length; index++, row += ROW_BYTES) {
      const token = tokens[index]!;
      const key = keyOf(token.text);
      const hash = wordHash(key);
      const space = from ? text.slice(from, token.start) : '\n';
      from = token.end;
      this.kernel.addRow(row, this.shapes + shapeRow(token.text, key.length, space) * WIDTH, WIDTH);
      if (!this.addWord(row, this.common, hash)) this.addUncommon(row, key, hash);
    }
  }

  private addUncommon(row: number, key: number[], hash: number): void {
    this.addWord(row, this.rare, hash);
    for (let at = 0; at < Math.min(key.length, MAX_TRIGRAMS); at++) {
      this.kernel.addRow(row, this.trigrams + trigramRow(key, at) * WIDTH, WIDTH);
    }
  }

  private addWord(row: number, table: WordTable, hash: number): boolean {
    const index = table.indexOf(hash);
    if (index >= 0) this.kernel.addRow(row, table.addressOf(index), table.width);
    return index >= 0;
  }

  private mix(rows: number): void {
    let layer = this.layers;
    for (const step of DILATIONS) {
      this.clear(STATE + rows * ROW_BYTES, MARGIN);
      this.kernel.layer(STATE - step * ROW_BYTES, 3, step * ROW_BYTES, HIDDEN, WIDTH, rows, layer, 1);
      layer += layerBytes(3);
      this.kernel.layer(HIDDEN, 1, 0, STATE, WIDTH, rows, layer, 0);
      layer += layerBytes(1);
    }
    this.clear(HIDDEN, rows);
    this.kernel.layer(STATE, 1, 0, HIDDEN, OUTPUT_WIDTH, rows, layer, 0);
  }

  private clear(address: number, rows: number): void {
    this.numbers.fill(0, address / 2, address / 2 + rows * WIDTH);
  }
}

const logits = new Float64Array(WINDOW * TAGS);
const layerBytes = (taps: number) => WIDTH * (4 + taps * ROW_BYTES);

/** Reads straight into the kernel's memory, so that the weights are held once. */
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

let network: Network | undefined;

export const loadNetwork = (): Network => (network ??= new Network());

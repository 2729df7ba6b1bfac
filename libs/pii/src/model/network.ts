// Runs the tagger that training/network.py defines: five residual convolutions over word, spelling and shape rows.
// After each but the last, a gate (training/gates.py) stops the tokens that are plainly no part of a name.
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
const PLANE_BYTES = (WINDOW + MARGIN) * ROW_BYTES;
/** The three taps of the tokens that are still live, packed together. */
const BEFORE = STATE + PLANE_BYTES;
const LIVE = BEFORE + PLANE_BYTES;
const AFTER = LIVE + PLANE_BYTES;
const HIDDEN = AFTER + PLANE_BYTES;
const FILES = HIDDEN + PLANE_BYTES;
const GATE_BYTES = 4 + ROW_BYTES;
const PAGE_BYTES = 0x10000;

interface Kernel {
  addRow(to: number, from: number, width: number): void;
  copyRow(to: number, from: number): void;
  passes(row: number, gate: number): 0 | 1;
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
  private readonly gates: number;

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
    this.gates = this.shapes + SHAPE_ROWS * WIDTH;
    this.layers = this.gates + (DILATIONS.length - 1) * GATE_BYTES;
    this.common = new WordTable(memory.buffer, common, WIDTH);
    this.rare = new WordTable(memory.buffer, rare, CODE_WIDTH);
  }

  /** Whether a word in lower case is mostly not a name, as with `mark` and `hill`. */
  isOrdinary(word: string): boolean {
    return this.common.isOrdinary(wordHash(keyOf(word)));
  }

  /** Calls `visit` in order with each token that passes the gates, its number and `TAGS` scores, in an array that is used again. */
  run(text: string, visit: (token: Token, index: number, logits: Float64Array) => void): void {
    // Windows overlap by the network's reach, so the result is that of one pass over everything.
    for (let from = 0, first = 0, passed = 0; ; first = REACH, passed += WINDOW - 2 * REACH) {
      const tokens = tokenize(text, from, WINDOW);
      const isLast = tokens.length < WINDOW;
      const last = isLast ? tokens.length : WINDOW - REACH;
      this.embed(text, tokens, from);
      const count = this.mix(tokens.length);
      for (let row = 0; row < count; row++) {
        const index = live[row]!;
        if (index >= first && index < last) visit(tokens[index]!, passed + index, this.logitsAt(row));
      }
      if (isLast) return;
      from = tokens[WINDOW - 2 * REACH - 1]!.end;
    }
  }

  private logitsAt(row: number): Float64Array {
    for (let tag = 0; tag < TAGS; tag++) logits[tag] = this.numbers[HIDDEN / 2 + row * WIDTH + tag]! / STATE_STEPS;
    return logits;
  }

  private embed(text: string, tokens: Token[], from: number): void {
    this.clear(STATE, tokens.length + MARGIN);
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

  /** Leaves the numbers of the tokens that passed every gate in `live`, and gives their count. */
  private mix(count: number): number {
    for (let index = 0; index < count; index++) live[index] = index;
    let layer = this.layers;
    for (let block = 0; block < DILATIONS.length; block++) {
      if (block) count = this.keepPassing(count, this.gates + (block - 1) * GATE_BYTES);
      this.gather(count, DILATIONS[block]! * ROW_BYTES);
      this.kernel.layer(BEFORE, 3, PLANE_BYTES, HIDDEN, WIDTH, count, layer, 1);
      layer += layerBytes(3);
      this.kernel.layer(HIDDEN, 1, 0, LIVE, WIDTH, count, layer, 0);
      layer += layerBytes(1);
    }
    this.clear(HIDDEN, count);
    this.kernel.layer(LIVE, 1, 0, HIDDEN, OUTPUT_WIDTH, count, layer, 0);
    return count;
  }

  private gather(count: number, step: number): void {
    for (let row = 0, to = 0; row < count; row++, to += ROW_BYTES) {
      const from = STATE + live[row]! * ROW_BYTES;
      this.kernel.copyRow(BEFORE + to, from - step);
      this.kernel.copyRow(LIVE + to, from);
      this.kernel.copyRow(AFTER + to, from + step);
    }
  }

  /** A token that is stopped keeps its last state, for its neighbours to see. */
  private keepPassing(count: number, gate: number): number {
    let kept = 0;
    for (let row = 0, from = LIVE; row < count; row++, from += ROW_BYTES) {
      this.kernel.copyRow(STATE + live[row]! * ROW_BYTES, from);
      if (this.kernel.passes(from, gate)) live[kept++] = live[row]!;
    }
    return kept;
  }

  private clear(address: number, rows: number): void {
    this.numbers.fill(0, address / 2, address / 2 + rows * WIDTH);
  }
}

const live = new Uint16Array(WINDOW);
const logits = new Float64Array(TAGS);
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

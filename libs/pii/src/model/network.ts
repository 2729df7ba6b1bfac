// Runs the tagger that training/network.py defines: six residual convolutions over the sum of a token's rows.
// After each, a token stops if its outputs leave no doubt.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ASSETS } from '../assets';
import type { Token } from '../text/tokens';
import type { Word } from '../text/words';
import { addCueRows, addSpacelessRows, addWordRows, FEATURE_ROWS, shapeRow, Table } from './features';
import { Weights, WIDTH } from './weights';

/** Plain text and each kind, then unused ones. The last says whether a token begins a value. */
export const OUTPUTS = 16;
const CUE_WIDTH = 32;
const ROW = 2 * WIDTH;
const STATE_STEPS = 256;
const SURE = 6 * STATE_STEPS;
/** How far each block looks to either side. */
const STEPS = [1, 2, 4, 8, 1, 3];
const [NEAR_PAST, FAR_PAST, FUTURE] = [3 / 4, 15 / 16, 7 / 8].map((fade) => fade * 0x8000) as [number, number, number];
const [STORE, STORE_POSITIVE, ADD] = [0, 1, 2];

/** A long text is read in windows, each with so many tokens of its neighbours. */
const WINDOW = 512;
const OVERLAP = 48;
/** Rows of zeros around a window, for the widest step. The kernel's overrun of two rows fits in it too. */
const MARGIN = 8;
const PLANE = (WINDOW + MARGIN) * ROW;
const STATE = MARGIN * ROW;
/** The inputs of the tokens that are still live, packed together. */
const BEFORE = STATE + PLANE;
const AFTER = BEFORE + PLANE;
const LIVE = AFTER + PLANE;
const CONTEXT = LIVE + PLANE;
const HIDDEN = CONTEXT + PLANE;
/** The summed rows of the latest words. */
const EMBEDDINGS = HIDDEN + PLANE;
const SLOTS = 1 << 15;

interface Kernel {
  addRow(to: number, from: number, width: number): void;
  copyRow(to: number, from: number): void;
  fadeCues(cues: number, output: number, rows: number, step: number, fade: number): void;
  leader(row: number, margin: number): number;
  layer(
    input: number,
    taps: number,
    tapStep: number,
    output: number,
    outputs: number,
    rows: number,
    weights: number,
    ending: number,
  ): void;
}

declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Kernel };
};

/** Takes a token that may be part of a value, with its outputs in an array that is used again. */
export type Visit = (index: number, outputs: Float64Array) => void;

export class Network {
  readonly weights = new Weights(EMBEDDINGS + SLOTS * ROW);
  private readonly kernel: Kernel;
  private readonly numbers = new Int16Array(this.weights.memory.buffer);
  private readonly owners = new Array<Word | undefined>(SLOTS).fill(undefined);
  private nextSlot = 0;
  /** The row of state that `add` adds to. */
  private target = 0;
  private readonly live = new Uint16Array(WINDOW);
  private readonly outputs = new Float64Array(OUTPUTS);

  constructor() {
    const code = new WebAssembly.Module(readFileSync(join(ASSETS, 'kernel.wasm')));
    this.kernel = new WebAssembly.Instance(code, { env: { memory: this.weights.memory } }).exports;
  }

  /** Visits the tokens in no particular order, and leaves out those that are surely plain text. */
  run(tokens: readonly Token[], visit: Visit): void {
    for (let first = 0; first < tokens.length;) {
      const from = Math.max(0, first - OVERLAP);
      const to = Math.min(tokens.length, from + WINDOW);
      const last = to === tokens.length ? to : to - OVERLAP;
      this.embed(tokens, from, to);
      this.mix(from, to - from, first, last, visit);
      first = last;
    }
  }

  private readonly add = (table: Table, row: number): void => {
    const { network, common, rare, pieces } = this.weights;
    if (table === Table.Features) return this.kernel.addRow(this.target, network + row * WIDTH, WIDTH);
    const { rows, width } = table === Table.Pieces ? pieces : table === Table.CommonWords ? common : rare;
    this.kernel.addRow(this.target, rows + row * width, width);
  };

  private embed(tokens: readonly Token[], from: number, to: number): void {
    let hasIdeographs = false;
    for (let index = from, row = STATE; index < to; index++, row += ROW) {
      const token = tokens[index]!;
      this.kernel.copyRow(row, this.embeddingOf(token.word));
      this.target = row;
      this.add(Table.Features, shapeRow(token));
      if (token.cue) addCueRows(token.cue, this.add);
      hasIdeographs ||= token.word.isIdeograph;
    }
    this.clear(STATE + (to - from) * ROW, MARGIN);
    if (!hasIdeographs) return;
    addSpacelessRows(tokens, from, to, this.weights, (index, table, row) => {
      this.target = STATE + (index - from) * ROW;
      this.add(table, row);
    });
  }

  private embeddingOf(word: Word): number {
    if (word.slot >= 0) return EMBEDDINGS + word.slot * ROW;
    const former = this.owners[this.nextSlot];
    if (former) former.slot = -1;
    this.owners[(word.slot = this.nextSlot)] = word;
    this.nextSlot = (this.nextSlot + 1) % SLOTS;
    this.target = EMBEDDINGS + word.slot * ROW;
    this.clear(this.target, 1);
    addWordRows(word, this.weights, this.add);
    return this.target;
  }

  /** Runs a window of `count` tokens that begins at `from`, and visits those from `first` up to `last`. */
  private mix(from: number, count: number, first: number, last: number, visit: Visit): void {
    const { kernel, live } = this;
    for (let index = 0; index < count; index++) live[index] = index;
    const cueLayer = this.weights.network + FEATURE_ROWS * WIDTH;
    let layer = cueLayer + layerBytes(1, CUE_WIDTH);
    for (let block = 0; count > 0; block++) {
      const taps = block ? 4 : 3;
      this.gather(count, STEPS[block]! * ROW);
      kernel.layer(BEFORE, taps, PLANE, HIDDEN, WIDTH, count, layer, STORE_POSITIVE);
      kernel.layer(HIDDEN, 1, 0, LIVE, WIDTH, count, (layer += layerBytes(taps, WIDTH)), ADD);
      if (!block) this.readContext(count, cueLayer);
      kernel.layer(LIVE, 2, PLANE, HIDDEN, OUTPUTS, count, (layer += layerBytes(1, WIDTH)), STORE);
      layer += layerBytes(2, OUTPUTS);

      let kept = 0;
      for (let row = 0; row < count; row++) {
        const index = live[row]!;
        // A token that stops keeps its last state, for its neighbours to see.
        kernel.copyRow(STATE + index * ROW, LIVE + row * ROW);
        const leader = kernel.leader(HIDDEN + row * ROW, SURE);
        if (leader === 0) continue;
        if (block + 1 < STEPS.length && (leader < 0 || Math.abs(this.outputAt(row, OUTPUTS - 1)) <= SURE / 2)) {
          kernel.copyRow(CONTEXT + kept * ROW, CONTEXT + row * ROW);
          live[kept++] = index;
        } else if (from + index >= first && from + index < last) visit(from + index, this.outputsAt(row));
      }
      count = kept;
    }
  }

  private gather(count: number, step: number): void {
    for (let row = 0, to = 0; row < count; row++, to += ROW) {
      const from = STATE + this.live[row]! * ROW;
      this.kernel.copyRow(BEFORE + to, from - step);
      this.kernel.copyRow(AFTER + to, from + step);
      this.kernel.copyRow(LIVE + to, from);
    }
  }

  /** Tells each token what was said before and after it, further off than the convolutions reach. */
  private readContext(count: number, layer: number): void {
    const last = (count - 1) * ROW;
    this.kernel.layer(LIVE, 1, 0, HIDDEN, CUE_WIDTH, count, layer, STORE_POSITIVE);
    this.kernel.fadeCues(HIDDEN, CONTEXT, count, ROW, NEAR_PAST);
    this.kernel.fadeCues(HIDDEN, CONTEXT + 2 * CUE_WIDTH, count, ROW, FAR_PAST);
    this.kernel.fadeCues(HIDDEN + last, CONTEXT + 4 * CUE_WIDTH + last, count, -ROW, FUTURE);
  }

  private outputAt(row: number, output: number): number {
    return this.numbers[HIDDEN / 2 + row * WIDTH + output]!;
  }

  private outputsAt(row: number): Float64Array {
    for (let output = 0; output < OUTPUTS; output++) this.outputs[output] = this.outputAt(row, output) / STATE_STEPS;
    return this.outputs;
  }

  private clear(address: number, rows: number): void {
    this.numbers.fill(0, address / 2, address / 2 + rows * WIDTH);
  }
}

const layerBytes = (taps: number, outputs: number) => outputs * (4 + taps * ROW);

let network: Network | undefined;

export const loadNetwork = (): Network => (network ??= new Network());

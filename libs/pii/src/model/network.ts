// Runs the tagger that training/network.py defines: five residual convolutions over the sum of a token's rows.
// After each, a token stops if its outputs leave no doubt.
import type { Token } from '../text/tokens';
import { FEATURE_ROWS } from './features';
import { FirstLayer } from './first-layer';
import {
  AFTER,
  BEFORE,
  CONTEXT,
  Ending,
  HIDDEN,
  layerBytes,
  LIVE,
  loadKernel,
  MARGIN,
  PLANE,
  ROW,
  STATE,
  WINDOW,
  ZEROS,
  type Kernel,
} from './kernel';
import { WIDTH, type Weights } from './weights';

/** Plain text and each kind, then unused ones. The last says whether a token begins a value. */
export const OUTPUTS = 16;
const CUE_WIDTH = 32;
const STATE_STEPS = 256;
const SURE = 5 * STATE_STEPS;
/** For each block: how far it looks to either side, and the width of its hidden layer. */
const STEPS = [1, 2, 4, 8, 1];
const HIDDEN_WIDTHS = [96, 64, 48, 32, 48];
const [NEAR_PAST, FAR_PAST, FUTURE] = [3 / 4, 15 / 16, 7 / 8].map((fade) => fade * 0x8000) as [number, number, number];
/** Each window of a long text has so many tokens of its neighbours. */
const OVERLAP = 48;

/** Takes a token that may be part of a value, with its outputs in an array that is used again. */
export type Visit = (index: number, outputs: Float64Array) => void;

export class Network {
  readonly weights: Weights;
  private readonly kernel: Kernel;
  private readonly numbers: Int16Array;
  private readonly cueLayer: number;
  private readonly firstLayer: FirstLayer;
  private readonly live = new Uint16Array(WINDOW);
  private readonly outputs = new Float64Array(OUTPUTS);

  constructor() {
    ({ kernel: this.kernel, weights: this.weights } = loadKernel());
    this.numbers = new Int16Array(this.weights.memory.buffer);
    this.cueLayer = this.weights.network + FEATURE_ROWS * WIDTH;
    this.firstLayer = new FirstLayer(this.kernel, this.weights, this.cueLayer + layerBytes(WIDTH, CUE_WIDTH));
  }

  /** Visits the tokens in no particular order, and leaves out those that are surely plain text. */
  run(tokens: readonly Token[], visit: Visit): void {
    for (let first = 0; first < tokens.length;) {
      const from = Math.max(0, first - OVERLAP);
      const to = Math.min(tokens.length, from + WINDOW);
      const last = to === tokens.length ? to : to - OVERLAP;
      this.firstLayer.run(tokens, from, to);
      this.mix(from, to - from, first, last, visit);
      first = last;
    }
  }

  /** Runs a window of `count` tokens that begins at `from`, and visits those from `first` up to `last`. */
  private mix(from: number, count: number, first: number, last: number, visit: Visit): void {
    const { kernel, live } = this;
    for (let index = 0; index < count; index++) live[index] = index;
    for (let row = count; row < count + MARGIN; row++) kernel.copyRow(STATE + row * ROW, ZEROS);
    let layer = this.cueLayer + layerBytes(WIDTH, CUE_WIDTH) + FirstLayer.BYTES;
    for (let block = 0; count > 0; block++) {
      const width = HIDDEN_WIDTHS[block]!;
      if (block > 0) {
        this.gather(count, STEPS[block]! * ROW);
        kernel.layer(BEFORE, WIDTH, 4, PLANE, HIDDEN, width, count, layer, Ending.StorePositive);
        layer += layerBytes(4 * WIDTH, width);
      }
      kernel.layer(HIDDEN, width, 1, 0, LIVE, WIDTH, count, layer, Ending.Add);
      layer += layerBytes(width, WIDTH);
      if (block === 0) this.readContext(count);
      kernel.layer(LIVE, WIDTH, 2, PLANE, HIDDEN, OUTPUTS, count, layer, Ending.Store);
      layer += layerBytes(2 * WIDTH, OUTPUTS);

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
  private readContext(count: number): void {
    const last = (count - 1) * ROW;
    this.kernel.layer(LIVE, WIDTH, 1, 0, HIDDEN, CUE_WIDTH, count, this.cueLayer, Ending.StorePositive);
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
}

let network: Network | undefined;

export const loadNetwork = (): Network => (network ??= new Network());

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ASSETS } from '../assets';
import { Weights, WIDTH } from './weights';

/** The functions of kernel/kernel.ts. */
export interface Kernel {
  addRow: (to: number, from: number, width: number) => void;
  copyRow: (to: number, from: number) => void;
  sumPositive: (to: number, a: number, b: number, c: number) => void;
  fadeCues: (cues: number, output: number, rows: number, step: number, fade: number) => void;
  leader: (row: number, margin: number) => number;
  layer: (
    input: number,
    width: number,
    taps: number,
    tapStep: number,
    output: number,
    outputs: number,
    rows: number,
    weights: number,
    ending: Ending,
  ) => void;
}

/** What a layer does with its result. */
export const enum Ending {
  Store,
  StorePositive,
  Add,
}

/** The bytes of a token's state. */
export const ROW = 2 * WIDTH;
/** The most tokens that are read at once. */
export const WINDOW = 512;
/** Rows of zeros around a window, for the widest step. The kernel's overrun of two rows fits in it too. */
export const MARGIN = 8;
export const PLANE = (WINDOW + MARGIN) * ROW;

// The kernel's memory, before the weights.
export const ZEROS = 0;
export const STATE = MARGIN * ROW;
/** The inputs of the tokens that are still live, packed together. */
export const BEFORE = STATE + PLANE;
export const AFTER = BEFORE + PLANE;
export const LIVE = AFTER + PLANE;
export const CONTEXT = LIVE + PLANE;
export const HIDDEN = CONTEXT + PLANE;
/** Where `FirstLayer` keeps four rows for each of the latest tokens. */
export const KEPT = HIDDEN + PLANE;
export const SLOTS = 1 << 15;

export const layerBytes = (inputs: number, outputs: number): number => outputs * (4 + 2 * inputs);

// TypeScript declares WebAssembly only with the browser's types.
declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Kernel };
};

export function loadKernel(): { kernel: Kernel; weights: Weights } {
  const weights = new Weights(KEPT + 4 * SLOTS * ROW);
  const code = new WebAssembly.Module(readFileSync(join(ASSETS, 'kernel.wasm')));
  // The exports as they come are slow to look up.
  const { addRow, copyRow, sumPositive, fadeCues, leader, layer } = new WebAssembly.Instance(code, {
    env: { memory: weights.memory },
  }).exports;
  return { kernel: { addRow, copyRow, sumPositive, fadeCues, leader, layer }, weights };
}

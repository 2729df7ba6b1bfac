import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import { type Box, toBox } from '../core/geometry.js';
import { builtFile } from './built-files.js';

/** MediaPipe's full-range BlazeFace takes a square of this side, and gives one guess for each 4 by 4 pixels. */
export const SIDE = 192;
const GRID = 48;
const NUMBERS_PER_GUESS = 16;

export interface Face {
  /** From the brows to the chin. */
  box: Box;
  score: number;
}

let loading: ReturnType<typeof load> | undefined;

async function load() {
  const weights = new Uint8Array(readFileSync(builtFile('models/faces.tflite')));
  const { loadLiteRt, loadAndCompile, Tensor } = await import('@litertjs/core');
  await asInWebWorker(() => loadLiteRt(require.resolve('@litertjs/core/wasm/litert_wasm_compat_internal.js')));
  return { Tensor, model: await loadAndCompile(weights, { accelerator: 'wasm' }) };
}

/** The runtime works in Node, but its loader knows only browsers. This lends it the globals that it looks for. */
async function asInWebWorker(start: () => Promise<unknown>): Promise<void> {
  const quiet = () => undefined;
  const self = { Module: { print: quiet, printErr: quiet } };
  const importScripts = (path: string) => {
    const script = compileFunction(`${readFileSync(path, 'utf8')}; return ModuleFactory`, ['require', '__dirname']);
    Object.assign(self, { ModuleFactory: script.call(undefined, require, dirname(path)) as unknown });
  };
  const noDevice = { limits: {}, features: new Set(), requestDevice: () => null };
  const lent = { self, importScripts, navigator: { gpu: { requestAdapter: () => noDevice } } };
  const own = Object.getOwnPropertyDescriptors(globalThis);
  for (const [name, value] of Object.entries(lent))
    Object.defineProperty(globalThis, name, { value, configurable: true });
  try {
    await start();
  } finally {
    for (const name of Object.keys(lent)) {
      Reflect.deleteProperty(globalThis, name);
      if (own[name]) Object.defineProperty(globalThis, name, own[name]);
    }
  }
}

/** The guesses for an RGB square, the best first, in fractions of its side. */
export async function guessFaces(pixels: Buffer, leastScore: number): Promise<Face[]> {
  const { model, Tensor } = await (loading ??= load());
  const values = new Float32Array(pixels.length);
  for (let at = 0; at < pixels.length; at++) values[at] = pixels[at]! / 127.5 - 1;
  const input = new Tensor(values, [1, SIDE, SIDE, 3]);
  const outputs = await model.run(input);
  const [shapes, logits] = outputs.map((output) => output.toTypedArray()).sort((a, b) => b.length - a.length);
  const faces: Face[] = [];
  logits!.forEach((logit, index) => {
    const score = 1 / (1 + Math.exp(-logit));
    if (score < leastScore) return;
    const at = index * NUMBERS_PER_GUESS;
    const [dx = 0, dy = 0, width = 0, height = 0] = [...shapes!.subarray(at, at + 4)].map((each) => each / SIDE);
    const [x, y] = [((index % GRID) + 0.5) / GRID + dx, (Math.floor(index / GRID) + 0.5) / GRID + dy];
    faces.push({ score, box: toBox([x - width / 2, y - height / 2, x + width / 2, y + height / 2]) });
  });
  for (const tensor of [input, ...outputs]) tensor.delete();
  return faces.sort((a, b) => b.score - a.score);
}

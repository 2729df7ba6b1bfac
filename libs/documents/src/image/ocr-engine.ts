import { dirname } from 'node:path';
import type { Bbox, Worker } from 'tesseract.js';
import { type Box, toBox } from '../core/geometry.js';
import { builtFile } from './built-files.js';
import { recognizeNatively } from './native-ocr.js';
import { asGreymap, type Raster } from './raster.js';

export interface Reading {
  text: string;
  /** From 0 to 100. */
  confidence: number;
  box: Box;
}

export interface Line extends Reading {
  words: Reading[];
}

export type Layout = 'page' | 'scattered' | 'lines';

const PARAMETERS: Record<Layout, Record<string, string>> = {
  page: { tessedit_pageseg_mode: '3', thresholding_method: '0' },
  // A local threshold finds the pale text that one for the whole page loses.
  scattered: { tessedit_pageseg_mode: '11', thresholding_method: '2', thresholding_kfactor: '0.15' },
  lines: { tessedit_pageseg_mode: '6', thresholding_method: '0' },
};

// Without the second setting, the Chinese and Japanese models would look for models of vertical writing.
const CONFIG = 'debug_file /dev/null\ntessedit_load_sublangs ~none\nuser_defined_dpi 200';
/** For less, starting a program costs more than it saves. */
const NATIVE_FROM_PIXELS = 1_200_000;

let engine: Promise<Worker> | undefined;
let loaded = '';
let queue: Promise<unknown> = Promise.resolve();

async function workerWith(models: readonly string[]): Promise<Worker> {
  // The library would wait for ever for a model that is missing.
  const [langPath] = models.map((model) => dirname(builtFile(`ocr/${model}.traineddata.gz`)));
  const names = models.join('+');
  if (engine && names !== loaded) await (await engine).reinitialize(names);
  loaded = names;
  return (engine ??= start(names, langPath));
}

async function start(models: string, langPath?: string): Promise<Worker> {
  const { createWorker, OEM } = await import('tesseract.js');
  // Without a handler, a failed job is also thrown outside its promise.
  return createWorker(models, OEM.LSTM_ONLY, { langPath, cacheMethod: 'none', errorHandler: () => {} }, CONFIG);
}

/** The lines of each block of text in a grey picture. Calls take turns. */
export function recognize(picture: Raster, layout: Layout, models: readonly string[]): Promise<Line[][]> {
  const image = asGreymap(picture);
  const suitsNative = layout === 'page' && models.join() === 'eng' && picture.data.length >= NATIVE_FROM_PIXELS;
  const result = queue.then(
    async () => (suitsNative && (await recognizeNatively(image))) || recognizeInWorker(image, layout, models),
  );
  queue = result.catch(() => undefined);
  return result;
}

async function recognizeInWorker(image: Buffer, layout: Layout, models: readonly string[]): Promise<Line[][]> {
  const worker = await workerWith(models);
  await worker.setParameters(PARAMETERS[layout]);
  const { data } = await worker.recognize(image, {}, { text: false, blocks: true });
  return (data.blocks ?? []).map(({ paragraphs }) =>
    paragraphs.flatMap(({ lines }) => lines).map((line) => ({ ...readingOf(line), words: line.words.map(readingOf) })),
  );
}

function readingOf({ text, confidence, bbox }: Omit<Reading, 'box'> & { bbox: Bbox }): Reading {
  return { text, confidence, box: toBox([bbox.x0, bbox.y0, bbox.x1, bbox.y1]) };
}

/** The engine's own figure gives a stray letter as much weight as a long word. */
export function confidenceOf({ words }: Line): number {
  const letters = words.reduce((sum, { text }) => sum + text.length, 0);
  return words.reduce((sum, { text, confidence }) => sum + text.length * confidence, 0) / letters;
}

/** Ends the OCR thread, which otherwise keeps the process alive. The next picture starts another. */
export async function closeOcrEngine(): Promise<void> {
  await queue;
  const running = engine;
  engine = undefined;
  await (await running)?.terminate();
}

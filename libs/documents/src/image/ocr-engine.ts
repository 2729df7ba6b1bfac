import { dirname, join } from 'node:path';
import type { Line, Worker } from 'tesseract.js';
import { asGreymap, type Raster } from './raster.js';

export type Layout = 'page' | 'scattered' | 'lines';

const PARAMETERS: Record<Layout, Record<string, string>> = {
  page: { tessedit_pageseg_mode: '3', thresholding_method: '0' },
  // A local threshold finds the pale text that one for the whole page loses.
  scattered: { tessedit_pageseg_mode: '11', thresholding_method: '2', thresholding_kfactor: '0.15' },
  lines: { tessedit_pageseg_mode: '6', thresholding_method: '0' },
};

// Without the second setting, the Chinese and Japanese models would look for models of vertical writing.
const CONFIG = 'debug_file /dev/null\ntessedit_load_sublangs ~none\nuser_defined_dpi 200';

let engine: Promise<Worker> | undefined;
let loaded = '';
let queue: Promise<unknown> = Promise.resolve();

async function start(models: string): Promise<Worker> {
  const { createWorker, OEM } = await import('tesseract.js');
  // The build copies them there.
  const langPath = join(dirname(require.resolve('blotter-a2a/package.json')), 'dist/ocr');
  // Without a handler, a failed job is also thrown outside its promise.
  return createWorker(models, OEM.LSTM_ONLY, { langPath, cacheMethod: 'none', errorHandler: () => {} }, CONFIG);
}

async function workerWith(models: string): Promise<Worker> {
  if (engine && models !== loaded) await (await engine).reinitialize(models);
  loaded = models;
  return (engine ??= start(models));
}

/** The lines of each block of text in a grey picture. Calls take turns on one worker thread. */
export function recognize(picture: Raster, layout: Layout, models: readonly string[]): Promise<Line[][]> {
  const image = asGreymap(picture);
  const result = queue.then(async () => {
    const worker = await workerWith(models.join('+'));
    await worker.setParameters(PARAMETERS[layout]);
    const { data } = await worker.recognize(image, {}, { text: false, blocks: true });
    return (data.blocks ?? []).map((block) => block.paragraphs.flatMap((paragraph) => paragraph.lines));
  });
  queue = result.catch(() => undefined);
  return result;
}

/** Ends the OCR thread, which otherwise keeps the process alive. The next picture starts another. */
export async function closeOcrEngine(): Promise<void> {
  await queue;
  const running = engine;
  engine = undefined;
  await (await running)?.terminate();
}

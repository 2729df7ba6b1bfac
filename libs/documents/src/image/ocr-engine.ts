import { dirname, join } from 'node:path';
import type { Line, Worker } from 'tesseract.js';

export type Layout = 'page' | 'scattered';

const PARAMETERS: Record<Layout, Record<string, string>> = {
  page: { tessedit_pageseg_mode: '3', thresholding_method: '0' },
  // A local threshold finds the pale text that one for the whole page loses.
  scattered: { tessedit_pageseg_mode: '11', thresholding_method: '2', thresholding_kfactor: '0.15' },
};

let engine: Promise<Worker> | undefined;
let queue: Promise<unknown> = Promise.resolve();

async function start(): Promise<Worker> {
  const { createWorker, OEM } = await import('tesseract.js');
  const langPath = join(dirname(require.resolve('@tesseract.js-data/eng')), '4.0.0_best_int');
  // Without a handler, a failed job is also thrown outside its promise.
  const worker = await createWorker('eng', OEM.LSTM_ONLY, { langPath, cacheMethod: 'none', errorHandler: () => {} });
  await worker.setParameters({ user_defined_dpi: '200', debug_file: '/dev/null' });
  return worker;
}

/** The lines of each block of text in an image file. Calls take turns on one worker thread. */
export function recognize(image: Buffer, layout: Layout): Promise<Line[][]> {
  const result = queue.then(async () => {
    const worker = await (engine ??= start());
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

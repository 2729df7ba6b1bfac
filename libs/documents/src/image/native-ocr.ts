import { execFile } from 'node:child_process';
import { toBox } from '../core/geometry.js';
import type { Line } from './ocr-engine.js';

const LEVELS = { block: '2', line: '4', word: '5' };
const MAX_OUTPUT_BYTES = 100_000_000;
// Ours are all dark on white, so no line need be tried inverted.
const SETTINGS = ['-c', 'tessedit_do_invert=0', '-c', 'tessedit_create_tsv=1'];
const ARGUMENTS = ['stdin', 'stdout', '-l', 'eng', '--oem', '1', '--psm', '3', '--dpi', '200', ...SETTINGS];

let isMissing = false;

/** A page as the machine's own `tesseract` reads it in English, at under half the cost. Nothing if there is none that works. */
export function recognizeNatively(greymap: Buffer): Promise<Line[][] | undefined> {
  if (isMissing) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    // Its threads spend more time waiting for each other than reading.
    const options = { env: { ...process.env, OMP_THREAD_LIMIT: '1' }, maxBuffer: MAX_OUTPUT_BYTES };
    const { stdin } = execFile('tesseract', ARGUMENTS, options, (error, table) => {
      isMissing = error?.code === 'ENOENT';
      resolve(error || !table.startsWith('level\t') ? undefined : blocksOf(table));
    });
    stdin?.on('error', () => undefined).end(greymap);
  });
}

function blocksOf(table: string): Line[][] {
  const blocks: Line[][] = [];
  for (const row of table.split(/\r?\n/)) {
    const [level, ...cells] = row.split('\t');
    const [left = 0, top = 0, width = 0, height = 0, confidence = 0] = cells.slice(5, 10).map(Number);
    const box = toBox([left, top, left + width, top + height]);
    const text = cells[10]?.trim();
    if (level === LEVELS.block) blocks.push([]);
    if (level === LEVELS.line) blocks.at(-1)!.push({ text: '', confidence: 0, box, words: [] });
    if (level !== LEVELS.word || !text) continue;
    const line = blocks.at(-1)!.at(-1)!;
    line.words.push({ text, confidence, box });
    line.text += `${text} `;
    line.confidence += (confidence - line.confidence) / line.words.length;
  }
  return blocks.map((lines) => lines.filter(({ words }) => words.length > 0));
}

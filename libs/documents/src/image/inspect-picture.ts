import { createHash } from 'node:crypto';
import type { Edit } from '../core/editable-text.js';
import { type Box, covering, grown, sizeOf, union } from '../core/geometry.js';
import { PageFlow } from '../core/layout/page-flow.js';
import { wrappedLines } from '../core/layout/wrapped-lines.js';
import type { Job, Place } from '../format.js';
import { type Raster } from './raster.js';
import { type Code, isLicence, readCodes } from './read-codes.js';
import { readWords, type Word } from './read-words.js';
import { layOutWords } from './word-layout.js';

const MARGIN = 0.2;

/** The words known to be in a picture. One that has been painted since has to be looked at again. */
interface Sighting {
  words: Word[];
  codes: Code[];
  painted?: boolean;
}

export interface InspectedPicture {
  readonly words: readonly Word[];
  /** What to paint over, in pixels. Complete by the time that the file is written. */
  readonly boxes: Box[];
  /** Names the picture as it was written, so that reading it back need only look at what is new. */
  written(key: string): void;
}

export function pictureKey(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('base64');
}

/** Reads a picture by OCR and offers its text. Pictures with one key are read once. Pages of one text share a `flow`. */
export async function inspectPicture(
  job: Job,
  key: string,
  place: Place,
  load: () => Promise<Raster> | Raster,
  flow?: PageFlow,
): Promise<InspectedPicture> {
  if (job.pictures === 'remove') {
    if (job.readingBack) return { words: [], boxes: [], written: () => undefined };
    const { width, height } = await load();
    job.removed('pictures');
    return { words: [], boxes: [{ left: 0, top: 0, right: width, bottom: height }], written: () => undefined };
  }
  const earlier = job.cache.get(key) as Sighting | undefined;
  let words = earlier?.words ?? [];
  let codes = earlier?.codes ?? [];
  if (!earlier || earlier.painted) {
    const picture = await load();
    // Painting makes no new code.
    if (!earlier || codes.length > 0) codes = await readCodes(picture);
    words = words.concat(await readWords(picture, words));
  }
  job.cache.set(key, { words, codes } satisfies Sighting);

  const boxes: Box[] = [];
  for (const code of codes) {
    const cover = () => void boxes.push(code.box);
    job.inspect({ text: code.text, edit: cover }, { place: { ...place, part: 'barcode' } });
    if (!isLicence(code)) continue;
    job.removed('barcodes of driving licences');
    cover();
  }
  const covered = new Set<Word>();
  const { spans, ...layout } = layOutWords(words);
  function edit(edits: readonly Edit[]): void {
    for (const edit of edits) {
      const touched = spans.filter(({ start, end }) => start < edit.end && edit.start < end).map(({ word }) => word);
      for (const word of touched) covered.add(word);
      boxes.push(...lineBoxes(touched));
    }
  }
  const pages = flow ?? new PageFlow(job);
  pages.add({ ...layout, place, edit, rereadings: wrappedLines(layout) });
  if (!flow) pages.end();

  return {
    words,
    boxes,
    written(key) {
      job.cache.set(key, {
        words: words.filter((word) => !covered.has(word)),
        codes,
        painted: boxes.length > 0,
      } satisfies Sighting);
    },
  };
}

/** One box for each line, so that the gaps do not give away the lengths of the words. */
function lineBoxes(words: readonly Word[]): Box[] {
  const lines: Word[] = [];
  for (const word of words) {
    const line = word.separator.includes('\n') ? undefined : lines.at(-1);
    if (line?.toPicture === word.toPicture) line.box = union(line.box, word.box);
    else lines.push({ ...word });
  }
  return lines.flatMap(({ box, toPicture }) => covering(grown(box, 2 + Math.min(...sizeOf(box)) * MARGIN), toPicture));
}

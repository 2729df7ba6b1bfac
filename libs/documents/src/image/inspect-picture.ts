import { createHash } from 'node:crypto';
import type { Edit } from '../core/editable-text.js';
import { type Box, covering, grown, sizeOf, union } from '../core/geometry.js';
import { PageFlow } from '../core/layout/page-flow.js';
import { wrappedLines } from '../core/layout/wrapped-lines.js';
import { type Job, type Place, SHORT_RUN } from '../format.js';
import { findFaces } from './find-faces.js';
import { type Raster } from './raster.js';
import { type Code, isLicence, readCodes } from './read-codes.js';
import { type Area, readWords, type Word } from './read-words.js';
import { lettersIn } from './unread-lines.js';
import { layOutWords } from './word-layout.js';

const MARGIN = 0.2;
const MAX_VALUE_LENGTH = 60;

/** What is known to be in a picture. Where it has been painted since, it has to be looked at again. */
interface Sighting {
  words: Word[];
  codes: Code[];
  faces: Box[];
  unread: Area[];
  painted: Box[];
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
  const sighting = earlier?.painted.length === 0 ? earlier : await look(await load(), job, earlier);
  job.cache.set(key, sighting);
  const { words, codes, faces } = sighting;

  const boxes = [...faces, ...unreadToCover(sighting, job)];
  if (faces.length > 0) job.removed('faces');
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
  const mayBeValue = layout.text.length <= MAX_VALUE_LENGTH && words.some(({ isLegible }) => isLegible);
  pages.add({ ...layout, mayBeValue, place, edit, rereadings: wrappedLines(layout) });
  if (!flow) pages.end();

  return {
    words,
    boxes,
    written(key) {
      job.cache.set(key, {
        words: words.filter((word) => !covered.has(word)),
        codes,
        faces: [],
        unread: [],
        painted: boxes,
      } satisfies Sighting);
    },
  };
}

async function look(picture: Raster, job: Job, earlier?: Sighting): Promise<Sighting> {
  // Painting makes no new code or face.
  const codes = earlier?.codes.length === 0 ? [] : await readCodes(picture);
  const faces = job.readingBack || job.keepsFaces ? [] : await findFaces(picture);
  const { words, unread } = await readWords(picture, earlier);
  return {
    words: [...(earlier?.words ?? []), ...words],
    codes,
    faces,
    unread: job.readingBack ? [] : unread,
    painted: [],
  };
}

/** Writing that cannot be read may be a name. Only a policy that allows it spares a picture that holds little else. */
function unreadToCover({ words, unread }: Sighting, job: Job): Box[] {
  if (unread.length === 0) return [];
  const letters = unread.reduce((sum, { box }) => sum + lettersIn(box), 0);
  if (job.unreadable === 'allow' && letters > SHORT_RUN) return [];
  job.unread(
    letters,
    words.reduce((sum, { text, isLegible }) => sum + (isLegible ? 0 : text.length + 1), 0),
  );
  job.removed('writing in pictures that could not be read');
  return unread.flatMap((line) => withMargin(line, 2 * MARGIN));
}

/** One box for each line, so that the gaps do not give away the lengths of the words. */
function lineBoxes(words: readonly Word[]): Box[] {
  const lines: Word[] = [];
  for (const word of words) {
    const line = word.separator.includes('\n') ? undefined : lines.at(-1);
    if (line?.toPicture === word.toPicture) line.box = union(line.box, word.box);
    else lines.push({ ...word });
  }
  return lines.flatMap((line) => withMargin(line, MARGIN));
}

function withMargin({ box, toPicture }: Area, share: number): Box[] {
  return covering(grown(box, 2 + Math.min(...sizeOf(box)) * share), toPicture);
}

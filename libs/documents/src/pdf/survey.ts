import type { PDFRef } from '@cantoo/pdf-lib';
import { boundsOf, type Box, grown, type Matrix, sizeOf, transformed, union, UNIT_SQUARE } from '../core/geometry.js';
import { operands } from './content-parser.js';
import type { Canvas, Canvases } from './canvas.js';
import { Erasures } from './erasures.js';
import { type Subpath, type Visitor, walkCanvas } from './walk-canvas.js';

const MAX_LETTER_POINTS = 100;
/** A bullet or a rounded box has fewer points than most letters, and does not come in such numbers of shapes. */
const MIN_LETTERS = 4;
const MIN_DOTS = 150;
const MIN_TILES = 12;
const MIN_TEXTURE_CURVES = 40;
const EVERYWHERE = { left: -1e6, top: -1e6, right: 1e6, bottom: 1e6 };

/** What a page needs besides a reading of its text and of each picture. */
export interface Survey {
  /** Its small shapes alone, in black, if they may be letters: uncovered, unclipped, and on the page or off it. */
  outlines?: { content: string; area: Box };
  /** The areas that can be read only from its rendering. */
  doubtful: Box[];
  /** It has text that can be neither read nor edited, and so must become a picture. */
  opaque: boolean;
  /** Where each picture is first drawn. */
  placements: Map<PDFRef, Matrix>;
}

/** Looks a page over, and drops text that nothing can show or read. */
export function surveyPage(page: Canvas, canvases: Canvases): Survey {
  const family = [...page.family()];
  const erasures = new Erasures();
  const shapes: Array<{ canvas: Canvas; subpath: Subpath; box: Box }> = [];
  const tiles: Box[] = [];
  const doubtful: Box[] = [];
  const placements = new Map<PDFRef, Matrix>();
  const visitor: Visitor = {
    unreadable: (canvas, index) => erasures.text(canvas, index),
    image(ref, matrix) {
      tiles.push(transformed(UNIT_SQUARE, matrix));
      if (!placements.has(ref)) placements.set(ref, matrix);
    },
    subpath(canvas, subpath) {
      const box = boundsOf(subpath.points);
      if (isLetterSized(box)) shapes.push({ canvas, subpath, box });
    },
  };
  if (family.some(({ fonts }) => fonts.has('doubtful'))) {
    visitor.glyph = (_canvas, _operation, { font, centre, size }) => {
      if (font.trust === 'doubtful') doubtful.push(grown(boundsOf([centre]), size));
    };
  }
  walkCanvas(page, canvases, visitor);

  const textures = family.flatMap((canvas) => [...canvas.textures]).flatMap((texture) => [...texture.family()]);
  const opaque = family.some(({ fonts }) => fonts.has('opaque')) || textures.some(({ showsText }) => showsText);
  if (opaque || textures.some(({ curves }) => curves > MIN_TEXTURE_CURVES)) doubtful.push(EVERYWHERE);
  const survey = {
    outlines: outlinesOf(shapes),
    opaque,
    placements,
    doubtful: doubtful.concat(formOnePicture(tiles) ? tiles : []),
  };
  erasures.applyAll();
  return survey;
}

export function isLetterSized(box: Box): boolean {
  return Math.max(...sizeOf(box)) <= MAX_LETTER_POINTS;
}

function outlinesOf(shapes: ReadonlyArray<{ canvas: Canvas; subpath: Subpath; box: Box }>): Survey['outlines'] {
  const letters = shapes.filter(({ subpath }) => subpath.points.length > (subpath.stroked ? 2 : 5));
  const kinds = new Set(
    letters.map(
      ({ subpath, box }) =>
        `${subpath.points.length} ${sizeOf(box)
          .map((side) => side.toFixed(1))
          .join()}`,
    ),
  );
  const dots = shapes.filter(
    ({ subpath, box }) => !subpath.stroked && Math.max(...sizeOf(box)) < 3 && Math.min(...sizeOf(box)) > 0,
  );
  const isDotted = dots.length >= Math.max(MIN_DOTS, shapes.length / 2);
  if (kinds.size < MIN_LETTERS && !isDotted) return undefined;

  const fills = new Set<string>();
  const strokes = new Set<string>();
  for (const { canvas, subpath } of shapes) {
    const path = canvas.operations.slice(subpath.from, subpath.to);
    let next = 0;
    const onPage = path.map(({ operator, operands: own }) => {
      const points = subpath.points.slice(next, (next += operator === 're' ? 4 : own.length >> 1));
      if (operator !== 're') return `${operands(...points.flat())} ${operator}`;
      return points.map((point, index) => `${operands(...point)} ${index === 0 ? 'm' : 'l'}`).join(' ');
    });
    (subpath.stroked ? strokes : fills).add(onPage.join(' '));
  }
  // With the even-odd rule, letters on a small badge come out of it in white.
  const content = `${[...fills].join('\n')} f* 0.6 w ${[...strokes].join('\n')} S`;
  return { content, area: (isDotted ? dots : letters).map(({ box }) => box).reduce(union) };
}

/** A scan may come in strips or in scraps, none of which holds a whole word. */
function formOnePicture(tiles: readonly Box[]): boolean {
  const corner = (x: number, y: number) => `${Math.round(x)} ${Math.round(y)}`;
  const solid = tiles.filter((tile) => Math.min(...sizeOf(tile)) > 0.1);
  const starts = new Set(solid.map(({ left, top }) => corner(left, top)));
  const abuts = ({ left, top, right, bottom }: Box) =>
    [corner(left, bottom), corner(right, top)].some((end) => end !== corner(left, top) && starts.has(end));
  return solid.length >= MIN_TILES || solid.some(abuts);
}

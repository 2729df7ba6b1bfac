import { PDFRef } from '@cantoo/pdf-lib';
import { apply, IDENTITY, type Matrix, multiply, type Point, toMatrix } from '../core/geometry.js';
import { tooLarge } from '../document-error.js';
import { type Canvas, type Canvases, SHOWS_TEXT } from './canvas.js';
import { numbersIn, type Operand, type Operation } from './content-parser.js';
import type { PdfFont } from './fonts.js';
import { asDict, get, numbersOf } from './objects.js';

/** Forms that each draw another twice would otherwise take for ever. */
const MAX_OPERATIONS = 20_000_000;
const PATH_OPERATORS = new Set(['m', 'l', 'c', 'v', 'y', 'h', 're']);
const INVISIBLE = 3;

export interface Glyph {
  /** Its place among the glyphs of its operation. */
  index: number;
  font: PdfFont;
  /** In thousandths of the font size, as a TJ array counts. */
  advance: number;
  origin: Point;
  centre: Point;
  /** The height of its font on the page. */
  size: number;
  invisible: boolean;
}

/** One connected part of a path. Its operations run from `from` up to `to`. */
export interface Subpath {
  from: number;
  to: number;
  /** On the page. Curves give their control points too. */
  points: Point[];
  matrix: Matrix;
  stroked: boolean;
}

export interface Visitor {
  /** Text that has no font or no size: nothing shows it, and PDFium does not read it. */
  unreadable?(canvas: Canvas, operation: number): void;
  glyph?(canvas: Canvas, operation: number, glyph: Glyph): void;
  subpath?(canvas: Canvas, subpath: Subpath): void;
  image?(ref: PDFRef, matrix: Matrix): void;
}

interface State {
  matrix: Matrix;
  font?: PdfFont;
  size: number;
  Tc: number;
  Tw: number;
  Tz: number;
  TL: number;
  Ts: number;
  Tr: number;
}

/** Follows a page's operations, into its forms too, and tells where each thing lands on the page. */
export function walkCanvas(page: Canvas, canvases: Canvases, visitor: Visitor): void {
  const open = new Set<Canvas>();
  let steps = 0;

  function walk(canvas: Canvas, state: State): void {
    const { operations } = canvas;
    if ((steps += operations.length + 1) > MAX_OPERATIONS)
      throw tooLarge('drawing operations on a page', MAX_OPERATIONS);
    open.add(canvas);
    const saved: State[] = [];
    let subpaths: Subpath[] = [];
    let line = IDENTITY;
    /** How far along the line the next glyph stands, in text space. */
    let cursor = 0;
    const startLine = (matrix: Matrix) => ([line, cursor] = [matrix, 0]);
    const moveLine = (x = 0, y = 0) => startLine(multiply([1, 0, 0, 1, x, y], line));

    for (const [index, operation] of operations.entries()) {
      const { operator } = operation;
      const numbers = numbersIn(operation);
      if (PATH_OPERATORS.has(operator)) {
        if (visitor.subpath) extendPath(subpaths, operation, index, state.matrix);
        continue;
      }
      if (subpaths.length > 0) {
        for (const subpath of subpaths) visitor.subpath!(canvas, { ...subpath, stroked: /^s$/i.test(operator) });
        subpaths = [];
      }
      if (SHOWS_TEXT.has(operator)) {
        if (operator === '"') [state.Tw = 0, state.Tc = 0] = numbers;
        if (operator === '"' || operator === "'") moveLine(0, -state.TL);
        const toPage = multiply(line, state.matrix);
        if (isUnreadable(state, toPage)) visitor.unreadable?.(canvas, index);
        else if (visitor.glyph)
          cursor = show(operation, state, toPage, cursor, (glyph) => visitor.glyph!(canvas, index, glyph));
        continue;
      }
      switch (operator) {
        case 'q':
          saved.push({ ...state });
          break;
        case 'Q':
          state = saved.pop() ?? state;
          break;
        case 'cm':
          state.matrix = multiply(toMatrix(numbers), state.matrix);
          break;
        case 'BT':
        case 'Tm':
          startLine(toMatrix(numbers));
          break;
        case 'TD':
          state.TL = -(numbers[1] ?? 0);
          moveLine(...numbers);
          break;
        case 'Td':
          moveLine(...numbers);
          break;
        case 'T*':
          moveLine(0, -state.TL);
          break;
        case 'Tc':
        case 'Tw':
        case 'Tz':
        case 'TL':
        case 'Ts':
        case 'Tr':
          state[operator] = numbers[0] ?? 0;
          break;
        case 'Tf':
          state.font = canvases.font(asDict(canvases.context.lookup(canvas.resource(operation))));
          state.size = numbers[1] ?? 0;
          break;
        case 'Do':
          draw(canvas.resource(operation), state);
      }
    }
    open.delete(canvas);
  }

  function draw(ref: unknown, state: State): void {
    if (!(ref instanceof PDFRef)) return;
    const form = canvases.form(ref);
    if (!form) visitor.image?.(ref, state.matrix);
    else if (!open.has(form))
      walk(form, { ...state, matrix: multiply(toMatrix(numbersOf(get(form.dict, 'Matrix'))), state.matrix) });
  }

  walk(page, { matrix: IDENTITY, size: 0, Tc: 0, Tw: 0, Tz: 100, TL: 0, Ts: 0, Tr: 0 });
}

function extendPath(subpaths: Subpath[], operation: Operation, index: number, matrix: Matrix): void {
  const { operator } = operation;
  let numbers = numbersIn(operation);
  if (operator === 'm' || operator === 're')
    subpaths.push({ from: index, to: index, points: [], matrix, stroked: false });
  const subpath = subpaths.at(-1);
  if (!subpath) return;
  if (operator === 're') {
    const [x = 0, y = 0, width = 0, height = 0] = numbers;
    numbers = [x, y, x + width, y, x + width, y + height, x, y + height];
  }
  for (let at = 0; at + 1 < numbers.length; at += 2) subpath.points.push(apply(matrix, numbers[at]!, numbers[at + 1]!));
  subpath.to = index + 1;
}

function isUnreadable({ font, size, Tz }: State, [a, b, c, d]: Matrix): boolean {
  const scale = Math.abs(size * (font?.em ?? 0));
  return !(Math.min(Math.hypot(a, b) * Math.abs(Tz / 100), Math.hypot(c, d)) * scale >= 0.05);
}

/** The strings of a showing operation, and the adjustments between them. */
export function shownItems({ operands }: Operation): Operand[] {
  const last = operands.at(-1) ?? '';
  return Array.isArray(last) ? last : [last];
}

function show(
  operation: Operation,
  state: State,
  toPage: Matrix,
  cursor: number,
  visit: (glyph: Glyph) => void,
): number {
  const { size, Tc, Tw, Ts } = state;
  const font = state.font!;
  const stretch = state.Tz / 100;
  const height = Math.abs(size * font.em) * Math.hypot(toPage[2], toPage[3]);
  let index = 0;
  for (const item of shownItems(operation)) {
    if (typeof item === 'number') cursor -= (item / 1000) * size * stretch;
    for (let at = 0, bytes; typeof item === 'string' && at < item.length; at += bytes) {
      bytes = font.codeLength(item.charCodeAt(at));
      const code = bytes === 1 ? item.charCodeAt(at) : (item.charCodeAt(at) << 8) | item.charCodeAt(at + 1);
      const width = font.width(code) * size;
      const advance = width + Tc + (code === 32 && bytes === 1 ? Tw : 0);
      visit({
        index: index++,
        font,
        advance: (advance * 1000) / size,
        origin: apply(toPage, cursor, Ts),
        centre: apply(toPage, cursor + (width * stretch) / 2, Ts + (font.em === 1 ? 0.3 * size : 0)),
        size: height,
        invisible: state.Tr === INVISIBLE,
      });
      cursor += advance * stretch;
    }
  }
  return cursor;
}

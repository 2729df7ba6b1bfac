import type { Canvas } from './canvas.js';
import { hexString, numbersIn, type Operation, operands } from './content-parser.js';
import { type Glyph, shownItems, type Subpath } from './walk-canvas.js';

/** A gap is rounded to a tenth of the font size, since its exact width would tell which name filled it. */
const GAP_STEP = 100;

type Gap = Pick<Glyph, 'advance' | 'font'>;

/** Glyphs and paths to take out of canvases. The rest keeps its place, its font and its order. */
export class Erasures {
  /** By canvas and operation: the glyphs to take out, or the operation's new source. */
  private readonly canvases = new Map<Canvas, Map<number, Map<number, Gap> | string>>();

  glyph(canvas: Canvas, operation: number, { index, advance, font }: Glyph): void {
    const changes = this.changesTo(canvas);
    const gaps = changes.get(operation) ?? new Map<number, Gap>();
    if (typeof gaps !== 'string') changes.set(operation, gaps.set(index, { advance, font }));
  }

  text(canvas: Canvas, index: number): void {
    this.changesTo(canvas).set(index, lineBreakOf(canvas.operations[index]!));
  }

  subpath(canvas: Canvas, { from, to }: Subpath): void {
    // What paints the path next still needs one.
    for (let index = from; index < to; index++) this.changesTo(canvas).set(index, index === from ? '0 0 m' : '');
  }

  /** Rewrites one canvas, with `overlay` drawn on top. */
  apply(canvas: Canvas, overlay = ''): void {
    const changes = this.changesTo(canvas);
    const sources = canvas.operations.map((operation, index) => {
      const change = changes.get(index) ?? operation.source;
      return typeof change === 'string' ? change : withGaps(operation, change);
    });
    canvas.write(`${sources.join('\n')}\n${overlay}`);
    this.canvases.delete(canvas);
  }

  applyAll(): void {
    for (const canvas of this.canvases.keys()) this.apply(canvas);
  }

  private changesTo(canvas: Canvas): Map<number, Map<number, Gap> | string> {
    if (!this.canvases.has(canvas)) this.canvases.set(canvas, new Map());
    return this.canvases.get(canvas)!;
  }
}

/** What the two quote operators do besides showing text. */
function lineBreakOf(operation: Operation): string {
  const [wordSpacing = 0, letterSpacing = 0] = numbersIn(operation);
  if (operation.operator === '"') return `${operands(wordSpacing)} Tw ${operands(letterSpacing)} Tc T* `;
  return operation.operator === "'" ? 'T* ' : '';
}

function withGaps(operation: Operation, gaps: ReadonlyMap<number, Gap>): string {
  const { font } = gaps.values().next().value!;
  const items: string[] = [];
  let text = '';
  let shift = 0;
  let isGap = false;
  const flush = () => {
    if (text) items.push(hexString(text));
    if (shift) items.push(operands(isGap ? Math.round(shift / GAP_STEP) * GAP_STEP : shift));
    [text, shift, isGap] = ['', 0, false];
  };
  let index = 0;
  for (const item of shownItems(operation)) {
    if (typeof item === 'number') shift += item;
    for (let at = 0, bytes; typeof item === 'string' && at < item.length; at += bytes) {
      bytes = font.codeLength(item.charCodeAt(at));
      const gap = gaps.get(index++);
      if (gap) [shift, isGap] = [shift - gap.advance, true];
      else if (shift || isGap) flush();
      if (!gap) text += item.slice(at, at + bytes);
    }
  }
  flush();
  return `${lineBreakOf(operation)}[${items.join(' ')}] TJ`;
}

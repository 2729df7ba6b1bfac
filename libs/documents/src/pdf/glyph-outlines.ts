import type { Font, Glyph } from 'fontkit';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { operands } from './content-parser.js';

/** The first that has a character draws it. Each comes in many small files, by ranges of characters. */
const FAMILIES = ['noto-sans', 'noto-sans-jp', 'noto-sans-sc'];

/** In thousandths of the font size. */
export interface Outline {
  width: number;
  /** The PDF operations that fill it. */
  drawing: string;
}

interface FontFile {
  path: string;
  ranges: number[][];
  font?: Font;
}

// Few files need a font, and those that do are in the middle of work that cannot wait for an import.
const load = createRequire(__filename);
let files: FontFile[] | undefined;

/** A character in Noto Sans, or a question mark if that lacks it. */
export function outlineOf(character: string): Outline {
  const point = character.codePointAt(0)!;
  for (const file of (files ??= FAMILIES.flatMap(filesOf))) {
    if (!file.ranges.some(([first = 0, last = first]) => first <= point && point <= last)) continue;
    file.font ??= ((load('fontkit') as typeof import('fontkit')).openSync(file.path) as Font).getVariation({
      wght: 400,
    });
    if (file.font.hasGlyphForCodePoint(point)) return traced(file.font.glyphForCodePoint(point));
  }
  return outlineOf('?');
}

function filesOf(family: string): FontFile[] {
  const pathOf = (file: string) => load.resolve(`@fontsource-variable/${family}/${file}`);
  const subsets = JSON.parse(readFileSync(pathOf('unicode.json'), 'utf8')) as Record<string, string>;
  return Object.entries(subsets).map(([subset, ranges]) => ({
    path: pathOf(`files/${family}-${subset.replace(/[[\]]/g, '')}-wght-normal.woff2`),
    ranges: ranges.split(',').map((range) =>
      range
        .slice('U+'.length)
        .split('-')
        .map((hex) => parseInt(hex, 16)),
    ),
  }));
}

function traced({ path, advanceWidth }: Glyph): Outline {
  let [x, y] = [0, 0];
  const steps = path.commands.map(({ command, args }) => {
    if (command === 'closePath') return 'h';
    const [fromX, fromY] = [x, y];
    [x, y] = args.slice(-2) as [number, number];
    if (command !== 'quadraticCurveTo')
      return `${operands(...args)} ${{ moveTo: 'm', lineTo: 'l', bezierCurveTo: 'c' }[command]}`;
    // PDF has only cubic curves.
    const pulled = (end: number, axis: number) => Math.round((end + 2 * args[axis]!) / 3);
    return `${operands(pulled(fromX, 0), pulled(fromY, 1), pulled(x, 0), pulled(y, 1), x, y)} c`;
  });
  return { width: Math.round(advanceWidth), drawing: steps.length > 0 ? `${steps.join('\n')} f` : '' };
}

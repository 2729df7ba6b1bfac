import { followsImpersonal } from '../labels/impersonal';
import type { Finding } from '../scanner-types';
import { isDecorator, isInCode } from '../structure/code';
import { isDigit } from '../text/characters';
import type { Token } from '../text/tokens';
import { DATE_SHAPES } from './dates';
import { IDENTIFIER_SHAPES, NATIONAL_ID_SHAPES } from './identifiers';
import { ADDRESS_SHAPES, EMAIL_SHAPES, HANDLE_SHAPES } from './internet';
import { MONEY_SHAPES } from './money';
import { INTERNATIONAL_PHONE, PHONE_SHAPES } from './phones';
import { PLACE_SHAPES } from './places';
import { RANDOM_STRING, SECRET_SHAPES } from './secrets';
import { isUnit, looksCounted, type Shape } from './shape';

/** These say what a value is better than any label does. */
const CERTAIN = [...SECRET_SHAPES, ...EMAIL_SHAPES, ...ADDRESS_SHAPES, ...MONEY_SHAPES, INTERNATIONAL_PHONE];
const LIKELY = [
  ...NATIONAL_ID_SHAPES,
  ...DATE_SHAPES,
  ...PHONE_SHAPES,
  ...IDENTIFIER_SHAPES,
  ...PLACE_SHAPES,
  RANDOM_STRING,
  ...HANDLE_SHAPES,
];
/** The earlier of two has the better claim. */
export const SHAPES = [...CERTAIN, ...LIKELY];

export interface ShapeFinding extends Finding {
  /** Its shape's place among all. */
  rank: number;
}

export const isCertain = ({ rank }: ShapeFinding): boolean => rank < CERTAIN.length;

const NONE: number[] = [];
const reached = new Int32Array(SHAPES.length);

/** Tries each shape at the tokens that can begin it. The findings may overlap, and the best come first. */
export function findShapes(text: string, tokens: readonly Token[]): ShapeFinding[] {
  const findings: ShapeFinding[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const { word, start } = tokens[index]!;
    const ranks = (word.shapes ??= ranksAt(word.text));
    let digits = -1;
    for (let each = 0; each < ranks.length; each++) {
      const rank = ranks[each]!;
      const shape = SHAPES[rank]!;
      if (findings.length > 0 && start < reached[rank]!) continue;
      if (shape.digits && (digits = digits < 0 ? digitsFrom(text, start) : digits) < shape.digits) continue;
      const finding = findingAt(text, start, shape, rank);
      if (!finding || (shape.isDoubtful && isSomethingElse(text, tokens, index, finding))) continue;
      if (shape.mayBeCode && (isInCode(text, finding) || isDecorator(text, finding))) continue;
      if (findings.length === 0) reached.fill(0);
      reached[rank] = finding.end;
      findings.push(finding);
    }
  }
  return findings.length > 1 ? findings.sort((a, b) => a.rank - b.rank) : findings;
}

/** Most words begin no shape, which one search for each set of flags shows. */
const ANY_BEGINNING = [...new Set(SHAPES.map(({ at }) => at.flags))].map((flags) => {
  const sources = SHAPES.filter(({ at }) => at.flags === flags).map(({ at }) => at.source);
  return new RegExp(sources.join('|'), flags);
});

function ranksAt(word: string): number[] {
  if (!ANY_BEGINNING.some((beginning) => beginning.test(word))) return NONE;
  return SHAPES.flatMap(({ at }, rank) => (at.test(word) ? rank : []));
}

const MOST_DIGITS = 12;
const LONGEST_SEPARATOR = 3;

function digitsFrom(text: string, start: number): number {
  let digits = 0;
  for (let at = start, last = start - 1; at - last <= LONGEST_SEPARATOR + 1 && digits < MOST_DIGITS; at++) {
    if (!isDigit(text.charCodeAt(at))) continue;
    digits++;
    last = at;
  }
  return digits;
}

function findingAt(
  text: string,
  at: number,
  { name, type, pattern, score, accept }: Shape,
  rank: number,
): ShapeFinding | undefined {
  pattern.lastIndex = at;
  const match = pattern.exec(text);
  if (!match) return undefined;
  const groups = match.indices?.groups;
  const start = (groups?.value ?? groups?.before)?.[0] ?? at;
  const end = groups?.value?.[1] ?? pattern.lastIndex;
  const verdict = accept?.(text.slice(start, end)) ?? true;
  return verdict
    ? { type, start, end: verdict === true ? end : start + verdict, score, reason: name, rank }
    : undefined;
}

function isSomethingElse(text: string, tokens: readonly Token[], index: number, { start, end }: Finding): boolean {
  if (!looksCounted(text.slice(start, end))) return false;
  let next = index;
  while (next < tokens.length && tokens[next]!.start < end) next++;
  return (isUnit(tokens[next]) && tokens[next]!.start <= end + 1) || followsImpersonal(tokens, index);
}

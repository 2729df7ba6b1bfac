import type { EntityType } from '@blotter/policy';
import type { Finding } from '../scanner-types';

/**
 * Finds a type by its shape. To keep time linear, every repeat in a pattern is bounded or can start only once in a run.
 * The finding is the match, or its group `value`. A group `before`, in a look-behind, extends it to the left, which
 * lets a pattern begin with a rare character that the engine finds fast.
 */
export interface PatternRule {
  type: EntityType;
  pattern: RegExp;
  score: number;
  /** A cheap test that a text must pass for the pattern to be tried. */
  needs?: RegExp;
  /** Refuses a match, or keeps it, or keeps that many of its characters. `after` is the text that follows. */
  accept?: (value: string, after: string) => boolean | number;
}

/** Builds a pattern from a template, leaving out its line breaks and the indentation after them. */
export const regex =
  (flags: string) =>
  (strings: TemplateStringsArray, ...parts: string[]): RegExp => {
    const source = String.raw(strings, ...parts).replace(/\n\s*/g, '');
    return new RegExp(source, /\(\?<\w/.test(source) ? `${flags}d` : flags);
  };

/** A space-separated list as alternatives. */
export const anyOf = (list: string): string => `(?:${list.trim().split(/\s+/).join('|')})`;

/** A number starts or ends here, and is not a part of a longer one. */
export const START = String.raw`(?<![A-Za-z\d]|\d[./-])`;
export const END = String.raw`(?![A-Za-z\d]|[./-]\d)`;

export const DIGIT = /\d/;
export const DIGITS = /\d(?:\D{0,3}\d){5}/;

const UNIT = regex('i')`^ ?(?:%|[€$£]|${anyOf(`
  bytes? bits? [kmgt]i?b ms ns secs? seconds? milliseconds? minutes? hours? days? years? times rows records items units
  people users views tokens words lines pages points votes shares copies mg ml mcg kg km miles? meters? metres? feet ft
  tons? tonnes? usd eur gbp dollars? euros? pounds?`)}\b)`;

/** Whether a value is written as an amount or a range is, and has a unit after it. */
export const isQuantity = (value: string, after: string): boolean =>
  UNIT.test(after) && /^(?:\d{1,14}|\d{1,3}(?:[ .]\d{3})+|\d+[./-]\d+)$/.test(value);

export function findPatterns(text: string, rules: readonly PatternRule[], findings: Finding[] = []): Finding[] {
  let needed: RegExp | undefined;
  let passes = true;
  for (const rule of rules) {
    // Neighbours mostly need the same thing.
    if (rule.needs !== needed) passes = (needed = rule.needs)?.test(text) ?? true;
    if (passes) addMatches(text, rule, findings);
  }
  return findings;
}

function addMatches(text: string, { type, pattern, score, accept }: PatternRule, findings: Finding[]): void {
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) {
    const groups = match.indices?.groups;
    const start = (groups?.value ?? groups?.before)?.[0] ?? match.index;
    const end = groups?.value?.[1] ?? pattern.lastIndex;
    const verdict = accept?.(text.slice(start, end), text.slice(end, end + 16)) ?? true;
    if (verdict) findings.push({ type, start, end: verdict === true ? end : start + verdict, score });
    // What was cut off may begin the next value.
    if (typeof verdict === 'number' && verdict) pattern.lastIndex = start + verdict;
  }
}

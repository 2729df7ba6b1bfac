import type { EntityType } from '@blotter/policy';
import { hasRole } from '../language/cues';
import type { Token } from '../text/tokens';

/** A type that has a form or a checksum. To keep time linear, every repeat in a pattern is bounded. */
export interface Shape {
  name: string;
  type: EntityType;
  score: number;
  /** The words or symbols at which it is tried. A number is its first two digits and then zeros. */
  at: RegExp;
  /** The finding is the match, or its group `value`. A group `before`, in a look-behind, extends it to the left. */
  pattern: RegExp;
  /** The least number of digits that stand in a row from there, with separators between them. */
  digits?: number;
  /** Refuses a match, or keeps it, or keeps that many of its characters. */
  accept?: (value: string) => boolean | number;
  /** Other numbers look like it, so a label such as `amount` or a unit after it says more. */
  isDoubtful?: boolean;
  /** A program's own words may look like it. */
  mayBeCode?: boolean;
}

/** Builds a sticky pattern from a template, leaving out its line breaks and the indentation after them. */
export const sticky =
  (flags = '') =>
  (strings: TemplateStringsArray, ...parts: string[]): RegExp => {
    const source = String.raw(strings, ...parts).replace(/\n\s*/g, '');
    return new RegExp(source, /\(\?<(?:value|before)>/.test(source) ? `${flags}yd` : `${flags}y`);
  };

/** Words as alternatives, the longest first. A string is a space-separated list of patterns. */
export function anyOf(list: string | readonly string[]): string {
  const words =
    typeof list === 'string' ? list.trim().split(/\s+/) : list.map((word) => word.replace(/[.()*+?]/g, '\\$&'));
  return `(?:${[...new Set(words)].sort((a, b) => b.length - a.length).join('|')})`;
}

/** A number starts or ends here, and is not a part of a longer one. */
export const START = String.raw`(?<![A-Za-z\d]|\d[./-])`;
export const END = String.raw`(?![A-Za-z\d]|[./-]\d)`;

export const CURRENCIES = '€$£₽¥';

export const isUnit = (token: Token | undefined): boolean =>
  !!token && (hasRole(token.cue, 'units') || `%${CURRENCIES}`.includes(token.word.text));

/** Whether a value is written as an amount or a range is. */
export const looksCounted = (value: string): boolean => /^(?:\d{1,14}|\d{1,3}(?:[ .]\d{3})+|\d+[./-]\d+)$/.test(value);

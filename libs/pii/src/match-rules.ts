import { PolicyMatchers } from './decide/policy-matchers';
import type { Span } from './scanner-types';
import { normalize } from './text/normalize';
import { PhraseIndex } from './text/phrase-index';

/** A pattern in RE2 syntax, or terms to find as whole words in any letter case. */
export type MatchRule = { regex: string } | { terms: string[] };

/** For each rule and each text: where the rule matches. Nothing else is looked for, and no overlap is settled. */
export function matchRules(rules: readonly MatchRule[], texts: readonly string[]): Span[][][] {
  return rules.map((rule) => texts.map('regex' in rule ? patternFinder(rule.regex) : termFinder(rule.terms)));
}

function patternFinder(regex: string): (text: string) => Span[] {
  const matchers = new PolicyMatchers({ patterns: [{ type: 'CUSTOM', regex }] });
  return (text) => matchers.findPatterns(text).map(({ start, end }) => ({ start, end }));
}

function termFinder(terms: string[]): (text: string) => Span[] {
  const index = new PhraseIndex<true>();
  for (const term of terms) index.set(normalize(term).text, true);
  return (source) => {
    const { text, toSource } = normalize(source);
    return index.find(text).map(({ start, end }) => toSource({ start, end }));
  };
}

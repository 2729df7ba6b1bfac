import { ENTITY_TYPES, type Policy, type PolicyPattern } from '@blotter/policy';
import { TOKEN_PATTERN } from '@blotter/tokens';
import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import type { Finding, Span } from '../scanner-types';
import { normalize } from '../text/normalize';
import { PhraseIndex } from '../text/phrase-index';

/** RE2 takes linear time for one match, but finding them all can be quadratic, so it sees a window at a time. */
const WINDOW = 8000;
const LONGEST_MATCH = 1000;
const BASE_BUDGET_MS = 1000;
const BUDGET_MS_PER_CHARACTER = 0.02;

const EARLIER_REPLACEMENT = new RegExp(`${TOKEN_PATTERN.source}|\\[(?:${ENTITY_TYPES.join('|')})]`, 'g');

// Policies arrive anew with each task, but are mostly the same few.
const compiledPatterns = new LRUCache<string, RE2JS>({ max: 200, memoMethod: (regex) => RE2JS.compile(regex) });
const termIndexes = new LRUCache<string, PhraseIndex<true>>({
  maxSize: 4_000_000,
  sizeCalculation: (_, key) => key.length + 1000,
  memoMethod: (key) => {
    const index = new PhraseIndex<true>();
    for (const term of JSON.parse(key) as string[]) index.set(normalize(term).text, true);
    return index;
  },
});

/** An environment's lists come as the same object each time, which spares writing them out as a key. */
const indexesOfLists = new WeakMap<readonly string[], PhraseIndex<true>>();

function indexOf(terms: readonly string[]): PhraseIndex<true> {
  if (!indexesOfLists.has(terms)) indexesOfLists.set(terms, termIndexes.memo(JSON.stringify(terms)));
  return indexesOfLists.get(terms)!;
}

export class SlowPatternError extends Error {
  constructor(index: number) {
    super(
      `policy.patterns[${index}].regex takes too long on this text; make it more specific, with fewer open repeats`,
    );
    this.name = 'SlowPatternError';
  }
}

/** Finds what a policy's own terms and patterns name, for one task. */
export class PolicyMatchers {
  private readonly never?: PhraseIndex<true>;
  private readonly always?: PhraseIndex<true>;
  private readonly patterns: readonly PolicyPattern[];
  private budgetMs = BASE_BUDGET_MS;

  constructor({ never, always, patterns = [] }: Policy) {
    if (never?.length) this.never = indexOf(never);
    if (always?.length) this.always = indexOf(always);
    this.patterns = patterns;
  }

  findNever(text: string): Span[] {
    return this.never?.find(text) ?? [];
  }

  findAlways(text: string): Finding[] {
    return (
      this.always
        ?.find(text)
        .map(({ start, end }) => ({ type: 'CUSTOM', start, end, score: 1, reason: 'policy.always' })) ?? []
    );
  }

  findPatterns(text: string): Finding[] {
    if (!this.patterns.length) return [];
    this.budgetMs += text.length * BUDGET_MS_PER_CHARACTER;
    return this.patterns.flatMap((pattern, index) => this.matchAll(text, pattern, index));
  }

  private matchAll(text: string, { type, regex }: PolicyPattern, index: number): Finding[] {
    const findings: Finding[] = [];
    const compiled = compiledPatterns.memo(regex);
    const deadline = performance.now() + this.budgetMs;
    for (let from = 0; from < text.length;) {
      // The character before the window keeps `^` and `\b` true.
      const offset = Math.max(0, from - 1);
      const stop = from + WINDOW;
      const matcher = compiled.matcher(text.slice(offset, stop + LONGEST_MATCH));
      for (let isFound = matcher.find(from - offset); ; isFound = matcher.find()) {
        if (performance.now() > deadline) throw new SlowPatternError(index);
        if (!isFound || offset + matcher.start() >= stop) break;
        from = offset + matcher.end();
        if (matcher.end() > matcher.start())
          findings.push({ type, start: offset + matcher.start(), end: from, score: 1, reason: 'policy.patterns' });
      }
      from = Math.max(from, stop);
    }
    this.budgetMs = deadline - performance.now();
    return findings;
  }
}

/** The tokens and labels of an earlier redaction, which a second one leaves as they are. */
export function findEarlierReplacements(text: string): Span[] {
  if (!text.includes('[')) return [];
  return [...text.matchAll(EARLIER_REPLACEMENT)].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
  }));
}

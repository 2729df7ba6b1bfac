import type { Finding } from '../scanner-types';
import { hasLetterOrDigit, tokenize, type Token } from '../text/tokens';
import { loadNetwork, TAGS } from './network';

const KINDS = ['PERSON', 'ORGANIZATION', 'LOCATION', 'STREET_ADDRESS'] as const;
/** The types that are made of words, which the model finds. */
export const NAME_TYPES: ReadonlySet<string> = new Set(KINDS);

/** For each tag. A missed person costs more than a missed place, so the odds of one count double. */
const WEIGHTS = [1, 2, 2, 1, 1, 1, 1, 1, 1];

/** A run of tagged tokens, with the summed chance of each kind. */
interface Run {
  start: number;
  end: number;
  score: number;
  kinds: number[];
}

/** Finds names, places and organizations: runs of tokens whose chance of being in one is at least `threshold`. */
export function tagNames(text: string, threshold: number): Finding[] {
  const runs: Run[] = [];
  let open: Run | undefined;
  const chances = new Array<number>(TAGS).fill(0);

  loadNetwork().run(text, tokenize(text), (token, logits) => {
    const score = softmax(logits, chances);
    if (score < threshold) return void (open = undefined);
    if (open && startsAnother(text, open, token, chances, score)) open = undefined;
    // Punctuation counts only between two words of a run.
    if (!hasLetterOrDigit(token.text)) return;
    if (!open) runs.push((open = { start: token.start, end: token.end, score, kinds: KINDS.map(() => 0) }));
    open.end = token.end;
    open.score = Math.max(open.score, score);
    for (let kind = 0; kind < KINDS.length; kind++)
      open.kinds[kind]! += chances[2 * kind + 1]! + chances[2 * kind + 2]!;
  });

  return runs
    .filter(({ start, end }) => end - start > 1 && /\p{L}/u.test(text.slice(start, end)))
    .map(({ start, end, score, kinds }) => ({ type: KINDS[likeliest(kinds)]!, start, end, score }));
}

export const isOrdinaryWord = (word: string): boolean => loadNetwork().isOrdinary(word);

const likeliest = (kinds: number[]) => kinds.indexOf(Math.max(...kinds));

/** Fills `chances`, and returns the chance of any tag but the first. */
function softmax(logits: Float64Array, chances: number[]): number {
  let total = 0;
  for (let tag = 0; tag < TAGS; tag++) total += chances[tag] = Math.exp(logits[tag]!) * WEIGHTS[tag]!;
  for (let tag = 0; tag < TAGS; tag++) chances[tag]! /= total;
  return 1 - chances[0]!;
}

function startsAnother(text: string, run: Run, token: Token, chances: number[], score: number): boolean {
  const beginning = KINDS.reduce((sum, _, kind) => sum + chances[2 * kind + 1]!, 0) / score;
  // A name is seldom cut by a line break or a column's gap. An address often is.
  const isApart = /[\n\t]| {2}/.test(text.slice(Math.max(run.end, token.start - 4), token.start));
  return beginning > (isApart && KINDS[likeliest(run.kinds)] !== 'STREET_ADDRESS' ? 0.2 : 0.6);
}

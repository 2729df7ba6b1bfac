import type { Finding } from '../scanner-types';
import { hasLetterOrDigit, type Token } from '../text/tokens';
import { loadNetwork, TAGS } from './network';

const KINDS = ['PERSON', 'ORGANIZATION', 'LOCATION', 'STREET_ADDRESS'] as const;
/** The types that are made of words, which the model finds. */
export const NAME_TYPES: ReadonlySet<string> = new Set(KINDS);

/** For each tag. A missed person costs more than a missed place, so the odds of one count double. */
const WEIGHTS = [1, 2, 2, 1, 1, 1, 1, 1, 1];

/** A word that is likely enough to be part of a name, with its chance of each kind. */
interface Tagged {
  token: Token;
  score: number;
  kinds: number[];
}

/** Finds names, places and organizations: runs of tokens whose chance of being in one is at least `threshold`. */
export function tagNames(text: string, threshold: number): Finding[] {
  const findings: Finding[] = [];
  let run: Tagged[] = [];
  const endRun = () => {
    const finding = findingOf(text, run);
    if (finding) findings.push(finding);
    run = [];
  };

  loadNetwork().run(text, (token, logits) => {
    const chances = isPlainlyOutside(logits) ? undefined : softmax(logits);
    const score = 1 - (chances?.[0] ?? 1);
    // The model knows few Greek or Cyrillic words, and would take most for names.
    const isInside = chances && score >= threshold && !/^[ά-ώа-џ]/.test(token.text);
    if (run.length && (!isInside || startsAnother(text, run, token, chances))) endRun();
    // Punctuation counts only between two words of a run.
    if (isInside && hasLetterOrDigit(token.text)) {
      run.push({ token, score, kinds: KINDS.map((_, kind) => chances[2 * kind + 1]! + chances[2 * kind + 2]!) });
    }
  });
  if (run.length) endRun();
  return findings;
}

function findingOf(text: string, run: Tagged[]): Finding | undefined {
  const score = run.reduce((best, word) => Math.max(best, word.score), 0);
  // A sure name lends a little of its chance to the everyday words on either side.
  const belongs = (word: Tagged) => word.score > score / 3 || !isOrdinaryWord(word.token.text);
  const start = run.find(belongs)!.token.start;
  const end = run.findLast(belongs)!.token.end;
  if (end - start < 2 || !/\p{L}/u.test(text.slice(start, end))) return undefined;
  const totals = KINDS.map((_, kind) => run.reduce((sum, word) => sum + word.kinds[kind]!, 0));
  return { type: KINDS[likeliest(totals)]!, start, end, score };
}

export const isOrdinaryWord = (word: string): boolean => loadNetwork().isOrdinary(word);

const likeliest = (kinds: number[]) => kinds.indexOf(Math.max(...kinds));

/** True of most tokens, and far cheaper than their chances. It leaves less than 0.01 for all other tags together. */
function isPlainlyOutside(logits: Float64Array): boolean {
  for (let tag = 1; tag < TAGS; tag++) if (logits[tag]! > logits[0]! - 7) return false;
  return true;
}

function softmax(logits: Float64Array): number[] {
  const odds = WEIGHTS.map((weight, tag) => weight * Math.exp(logits[tag]!));
  const total = odds.reduce((sum, each) => sum + each);
  return odds.map((each) => each / total);
}

function startsAnother(text: string, run: Tagged[], token: Token, chances: number[]): boolean {
  const last = run[run.length - 1]!;
  const beginning = KINDS.reduce((sum, _, kind) => sum + chances[2 * kind + 1]!, 0) / (1 - chances[0]!);
  // A name is seldom cut by a line break or a column's gap. An address often is.
  const isApart = /[\n\t]| {2}/.test(text.slice(Math.max(last.token.end, token.start - 4), token.start));
  return beginning > (isApart && KINDS[likeliest(last.kinds)] !== 'STREET_ADDRESS' ? 0.2 : 0.6);
}

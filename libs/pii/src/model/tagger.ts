import type { Finding } from '../scanner-types';
import { hasLetterOrDigit, type Token } from '../text/tokens';
import { loadNetwork } from './network';

const KINDS = ['PERSON', 'ORGANIZATION', 'LOCATION', 'STREET_ADDRESS'] as const;
/** The types that are made of words, which the model finds. */
export const NAME_TYPES: ReadonlySet<string> = new Set(KINDS);

/** For each kind. A missed person costs more than a missed place, so the odds of one count double. */
const WEIGHTS = [2, 1, 1, 1];

/** Longer than any address, and a bound on memory. */
const MAX_RUN = 64;

/** A token that is likely enough to be part of a name. */
interface Tagged {
  token: Token;
  /** The chance that it is. */
  score: number;
  /** The share of that chance in which it begins one. */
  beginning: number;
  /** The chance of each kind. */
  kinds: number[];
}

/** Finds names, places and organizations: runs of tokens whose chance of being in one is at least `threshold`. */
export function tagNames(text: string, threshold: number): Finding[] {
  const runs = new Runs(text);
  let next = 0;
  loadNetwork().run(text, (token, index, logits) => {
    const tagged = withChances(token, logits);
    if (tagged.score < threshold) return;
    if (index !== next) runs.end();
    runs.add(tagged);
    next = index + 1;
  });
  runs.end();
  return runs.findings;
}

export const isOrdinaryWord = (word: string): boolean => loadNetwork().isOrdinary(word);

function withChances(token: Token, logits: Float64Array): Tagged {
  const kinds: number[] = [];
  let inside = 0;
  let beginning = 0;
  for (let kind = 0; kind < KINDS.length; kind++) {
    const begins = WEIGHTS[kind]! * Math.exp(logits[2 * kind + 1]! - logits[0]!);
    const odds = begins + WEIGHTS[kind]! * Math.exp(logits[2 * kind + 2]! - logits[0]!);
    kinds.push(odds);
    inside += odds;
    beginning += begins;
  }
  for (let kind = 0; kind < KINDS.length; kind++) kinds[kind]! /= 1 + inside;
  return { token, score: inside / (1 + inside), beginning: beginning / inside, kinds };
}

/** Gathers neighbouring tokens into findings. */
class Runs {
  readonly findings: Finding[] = [];
  private run: Tagged[] = [];

  constructor(private readonly text: string) {}

  add(tagged: Tagged): void {
    // The model knows few Greek or Cyrillic words, and would take most for names.
    if (/^[ά-ώа-џ]/.test(tagged.token.text)) return this.end();
    if (this.run.length >= MAX_RUN || (this.run.length && this.startsAnother(tagged))) this.end();
    // Punctuation counts only between two words of a run.
    if (hasLetterOrDigit(tagged.token.text)) this.run.push(tagged);
  }

  end(): void {
    if (this.run.length) this.addFinding(this.run.splice(0));
  }

  private startsAnother({ token, beginning }: Tagged): boolean {
    const last = this.run[this.run.length - 1]!;
    // A name is seldom cut by a line break or a column's gap. An address often is.
    const isApart = /[\n\t]| {2}/.test(this.text.slice(Math.max(last.token.end, token.start - 4), token.start));
    return beginning > (isApart && likeliestKind([last]) !== 'STREET_ADDRESS' ? 0.2 : 0.6);
  }

  private addFinding(run: Tagged[]): void {
    const score = run.reduce((best, word) => Math.max(best, word.score), 0);
    // A sure name lends a little of its chance to the everyday words on either side.
    const belongs = (word: Tagged) => word.score > score / 3 || !isOrdinaryWord(word.token.text);
    const start = run.find(belongs)!.token.start;
    const end = run.findLast(belongs)!.token.end;
    if (end - start < 2 || !/\p{L}/u.test(this.text.slice(start, end))) return;
    this.findings.push({ type: likeliestKind(run), start, end, score });
  }
}

function likeliestKind(run: Tagged[]): string {
  const totals = KINDS.map((_, kind) => run.reduce((sum, word) => sum + word.kinds[kind]!, 0));
  return KINDS[totals.indexOf(Math.max(...totals))]!;
}

import { hasRole } from '../language/cues';
import { Gap, type Token } from '../text/tokens';
import { Case } from '../text/words';
import { hashOf, Sense } from './features';
import { KINDS } from './kinds';
import { loadNetwork, OUTPUTS } from './network';

/** A run of tokens that a model takes for a value. */
export interface Guess {
  first: number;
  last: number;
  /** The greatest chance of any of its tokens to be part of a value. */
  score: number;
  /** For each of `KINDS`, its share of that chance. */
  shares: number[];
}

/** All that the detector asks of a model. */
export interface Model {
  /** The runs of tokens whose chance of being in a value is at least `threshold`, in order. */
  guess(tokens: readonly Token[], threshold: number): Guess[];
  /** Whether a word in lower case is mostly not a name, as with `mark` and `vogel`. */
  isOrdinary(word: string): boolean;
  /** Whether it is known as the name of a person or a place, as those two are. */
  isName(word: string): boolean;
  /** Whether medicine has named something after it, and it is no given name. */
  isEponym(word: string): boolean;
}

/** What the odds of each kind count for. A missed person costs most, and a doubtful number is seldom anyone's. */
const WEIGHTS = [1.5, 0.8, 1, 1, 0.4, 0.4, 0.2, 0.2, 0.15, 0.15, 0.2];

/** Chats drop the capital that the model leans on, so a word known only as a name gets better odds without it. */
const QUIET_NAME = 8;
const FULL_NAME = 50;

/** A word with this chance does not part two that belong to a name. */
const FAINT = 0.04;

/** Longer than any address, and a bound on a slip's harm. */
const MAX_RUN = 64;

interface Tagged {
  index: number;
  score: number;
  /** The chance that it begins a value, if it is in one. */
  beginning: number;
  chances: number[];
}

/** A known name and a second word with a capital, which Russian gives to little else, even if both are everyday words. */
function isRussianFullName(tokens: readonly Token[], first: number): boolean {
  const isCapitalised = (token?: Token) => token?.word.case === Case.Capitalised && /^[А-ЯЁ]/.test(token.word.text);
  const next = tokens[first + 1];
  return (
    isCapitalised(tokens[first]) && isCapitalised(next) && next!.gap === Gap.Space && isName(tokens[first]!.word.text)
  );
}

function taggedAt(index: number, outputs: Float64Array, tokens: readonly Token[]): Tagged {
  const { word } = tokens[index]!;
  const isQuietName = word.case === Case.Lower && isName(word.text) && !isOrdinary(word.text);
  const isFullName = isRussianFullName(tokens, index) || isRussianFullName(tokens, index - 1);
  const favour = Math.max(isQuietName ? QUIET_NAME : 1, isFullName ? FULL_NAME : 1);
  const chances: number[] = [];
  let odds = 0;
  for (let kind = 0; kind < KINDS.length; kind++) {
    const lead = outputs[kind + 1]! - outputs[0]!;
    chances.push(lead < -9 ? 0 : WEIGHTS[kind]! * Math.exp(lead) * (kind === 0 ? favour : 1));
    odds += chances[kind]!;
  }
  for (let kind = 0; kind < KINDS.length; kind++) chances[kind]! /= 1 + odds;
  return { index, score: odds / (1 + odds), beginning: 1 / (1 + Math.exp(-outputs[OUTPUTS - 1]!)), chances };
}

function guess(tokens: readonly Token[], threshold: number): Guess[] {
  const tagged: Tagged[] = [];
  loadNetwork().run(tokens, (index, outputs) => {
    const each = taggedAt(index, outputs, tokens);
    if (each.score < Math.min(threshold, FAINT) || isSyntax(tokens, index) || isGreeting(tokens, index)) return;
    let at = tagged.length;
    for (; at > 0 && tagged[at - 1]!.index > index; at--) tagged[at] = tagged[at - 1]!;
    tagged[at] = each;
  });
  const guesses: Guess[] = [];
  let run: Tagged[] = [];
  for (let at = 0; at <= tagged.length; at++) {
    const next = tagged[at];
    const goesOn = next && at > 0 && next.index === tagged[at - 1]!.index + 1 && run.length < MAX_RUN;
    if (run.length > 0 && (!goesOn || beginsAnother(tokens[next.index]!, next, run.length))) {
      if (run.some(({ score }) => score >= threshold)) guesses.push(guessOf(tokens, run, threshold));
      run = [];
    }
    // Punctuation counts only between two words of a run.
    if (next && !tokens[next.index]!.word.isSymbol) run.push(next);
  }
  return guesses;
}

/** No value runs on over a tag, a bar or a closing quote. */
function isSyntax(tokens: readonly Token[], index: number): boolean {
  const { word } = tokens[index]!;
  return (
    word.isSymbol &&
    ('"|<>={}'.includes(word.text) || (word.text === "'" && ',:;)'.includes(tokens[index + 1]?.word.text ?? '')))
  );
}

/** `Welcome` opens a sentence as a name does. Anywhere else it may be a surname. */
function isGreeting(tokens: readonly Token[], index: number): boolean {
  const { cue } = tokens[index]!;
  if (!hasRole(cue, 'greetings')) return false;
  let first = index;
  while (first > 0 && index - first < 4 && tokens[first - 1]!.cue === cue) first--;
  const before = tokens[first - 1];
  return (
    tokens[first]!.gap === Gap.Line ||
    (before!.word.isSymbol && !hasRole(tokens[first - 2]?.cue, 'titles') && !tokens[first - 2]?.cue?.label)
  );
}

const ADDRESS = KINDS.indexOf('STREET_ADDRESS');
const USERNAME = KINDS.indexOf('USERNAME');

function beginsAnother({ word, gap }: Token, { beginning, chances, score }: Tagged, wordsBefore: number): boolean {
  if (gap !== Gap.None && chances[USERNAME]! > score / 2) return true;
  if (word.isSymbol) return false;
  // A lone name and the next are mostly a first and a last one.
  if (wordsBefore === 1 && gap === Gap.Space && word.case === Case.Capitalised) return beginning > 0.95;
  // A name is seldom cut by a line break or a column's gap. An address often is.
  return beginning > (gap > Gap.Space && chances[ADDRESS]! < score / 2 ? 0.15 : 0.6);
}

function guessOf(tokens: readonly Token[], run: Tagged[], threshold: number): Guess {
  const shares = run[0]!.chances;
  let score = run[0]!.score;
  let total = score;
  for (let at = 1; at < run.length; at++) {
    for (let kind = 0; kind < KINDS.length; kind++) shares[kind]! += run[at]!.chances[kind]!;
    score = Math.max(score, run[at]!.score);
    total += run[at]!.score;
  }
  for (let kind = 0; kind < KINDS.length; kind++) shares[kind]! /= total;
  // A sure name lends a little of its chance to the everyday words on either side.
  const belongs = (each: Tagged) =>
    each.score > score / 5 ||
    (each.score >= threshold / 2 &&
      !tokens[each.index]!.word.isIdeograph &&
      !isOrdinary(tokens[each.index]!.word.text));
  return { first: run.find(belongs)!.index, last: run.findLast(belongs)!.index, score, shares };
}

const hasSense = (hash: number, senses: number) => (loadNetwork().weights.sensesOf(hash) & senses) !== 0;

function isOrdinary(word: string): boolean {
  const { weights } = loadNetwork();
  const hash = hashOf(word);
  const english = weights.common.indexOf(hash);
  if (english >= 0 && weights.common.isMarked(english)) return true;
  const uses = weights.usesOf(hash);
  const everyday = uses & 3;
  const named = Math.max((uses >> 2) & 3, (uses >> 4) & 3);
  if (everyday >= 2 && everyday > named) return true;
  return named < 2 && hasSense(hash, Sense.Everyday) && !hasSense(hash, Sense.GivenName | Sense.FamilyName);
}

function isName(word: string): boolean {
  const { weights } = loadNetwork();
  const hash = hashOf(word);
  const uses = weights.usesOf(hash);
  return Math.max((uses >> 2) & 3, (uses >> 4) & 3) >= 2 || hasSense(hash, Sense.GivenName);
}

const isEponym = (word: string): boolean =>
  hasSense(hashOf(word), Sense.Eponym) && !hasSense(hashOf(word), Sense.GivenName);

export const TAGGER: Model = { guess, isOrdinary, isName, isEponym };

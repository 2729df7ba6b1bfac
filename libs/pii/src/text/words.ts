import { CUES, type Cue } from '../language/cues';
import { classOf, detached, IDEOGRAPH, IN_WORD } from './characters';

/** The model knows them by their order. */
export const enum Case {
  Caseless,
  Lower,
  Capitals,
  Capitalised,
  Mixed,
  DigitsAndCapitals,
  DigitsAndLower,
  Digits,
}

/** What a token is, wherever it stands. Each spelling is worked out once. */
export class Word {
  readonly case: Case;
  readonly isSymbol: boolean;
  readonly isIdeograph: boolean;
  /** In a script that the model has not learned. */
  readonly isUnreadable: boolean;
  /** Its place in the phrases of the languages' files. */
  readonly opensPhrase: boolean;
  readonly continuesPhrase: boolean;
  /** What it says alone, also as a compound or an identifier such as `Kundenkennwort` or `homePhone`. Null until asked for. */
  cue: Cue | undefined | null = null;
  /** For each kind of gap before it, where the network last kept what it made of the word. */
  readonly slots = [0, 0, 0, 0];
  /** The shapes that can begin with it, once asked for. */
  shapes: number[] | undefined = undefined;

  constructor(readonly text: string) {
    const kind = classOf(text.charCodeAt(0));
    this.case = caseOf(text);
    this.isIdeograph = kind === IDEOGRAPH;
    this.isSymbol = kind !== IN_WORD && !this.isIdeograph;
    this.isUnreadable = kind === IN_WORD && UNREADABLE.test(text);
    [this.opensPhrase, this.continuesPhrase] = CUES.placeInPhrases(text);
  }

  get hasDigit(): boolean {
    return this.case >= Case.DigitsAndCapitals;
  }
}

/** One Greek letter is a symbol, as in `μg`. Other scripts' syllables may be a name by themselves. */
const UNREADABLE = /\p{sc=Greek}\p{M}*\p{sc=Greek}|(?![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Common}])\p{L}/u;

function caseOf(word: string): Case {
  const hasLower = /\p{Ll}/u.test(word);
  const hasCapital = /\p{Lu}/u.test(word);
  if (/\d/.test(word)) return hasCapital ? Case.DigitsAndCapitals : hasLower ? Case.DigitsAndLower : Case.Digits;
  if (!hasCapital) return hasLower ? Case.Lower : Case.Caseless;
  if (!hasLower) return Case.Capitals;
  return /.\p{Lu}/u.test(word) ? Case.Mixed : Case.Capitalised;
}

/** A power of two. Two words with one hash have a place each, and a third takes that of the older. */
const KEPT_WORDS = 1 << 16;
const kept = new Array<Word | undefined>(KEPT_WORDS).fill(undefined);

/** @param hash Any hash of the spelling. */
export function wordAt(text: string, start: number, end: number, hash: number): Word {
  const place = (hash ^ (hash >>> 15)) & (KEPT_WORDS - 2);
  const newer = kept[place];
  if (newer && isSpelledAt(newer.text, text, start, end)) return newer;
  const older = kept[place + 1];
  if (older && isSpelledAt(older.text, text, start, end)) return older;
  kept[place + 1] = newer;
  return (kept[place] = new Word(detached(text.slice(start, end))));
}

function isSpelledAt(word: string, text: string, start: number, end: number): boolean {
  if (word.length !== end - start) return false;
  for (let at = 0; at < word.length; at++) if (word.charCodeAt(at) !== text.charCodeAt(start + at)) return false;
  return true;
}

const numbers = new Map<number, Word>();

/** Numbers are too many to keep, so one word stands for all of a length and a range. */
export function numberAt(text: string, start: number, end: number): Word {
  const length = end - start;
  let lead = text.charCodeAt(start) - 0x30;
  if (length > 1) lead = 10 * lead + text.charCodeAt(start + 1) - 0x30;
  const key = 100 * length + lead;
  let word = numbers.get(key);
  if (!word) numbers.set(key, (word = new Word(text.slice(start, Math.min(end, start + 2)).padEnd(length, '0'))));
  return word;
}

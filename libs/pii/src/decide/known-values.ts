import { TAGGER } from '../model/tagger';
import type { Finding } from '../scanner-types';
import type { Alphabet } from '../text/alphabets';
import { countDigits, isIdeographAt, wordSet, wordsOf } from '../text/characters';
import { PhraseIndex, type PhraseMatch } from '../text/phrase-index';
import { PARTICLES } from '../labels/names';

/** A lesser finding does not spread: one slip would repeat through a whole document. */
export const SURE = 0.5;
const MAX_LENGTH = 300;
const NEVER_ALONE = wordSet('the for mrs miss prof sir jnr snr you she her his not new');
/** What follows `Will`, `May` or `Chase` when they open a question or an order. */
const OBJECT = /^ (?:you|I|we|they|it|the|this|that|me|us|them|your|my|all)\b/;

interface Known {
  type: string;
  score: number;
  /** Where it is the value again: anywhere, only with a capital as an everyday word is, or nowhere. */
  spreads: 'always' | 'capitalised' | 'never' | 'excused';
}

/** The values found so far, to be found wherever else they stand, and always with one type. */
export class KnownValues {
  private readonly index: PhraseIndex<Known>;
  /** Shared between values, so that each costs no more than its hash. */
  private readonly kinds = new Map<string, Known>();
  private spreading = 0;

  constructor(alphabet?: Alphabet) {
    this.index = new PhraseIndex(alphabet);
  }

  /** How many are looked for. */
  get size(): number {
    return this.spreading;
  }

  /** Says whether the value is now looked for, and was not before. */
  learn(value: string, { type, score }: Pick<Finding, 'type' | 'score'>): boolean {
    if (value.length > MAX_LENGTH) return false;
    const isNew = this.add(value, type, score, spreadOf(value, type, score));
    if (type !== 'PERSON' || score < SURE || !isNew) return isNew;
    for (const part of partsOfName(value)) this.add(part, type, score, spreadOf(part, type, score));
    return true;
  }

  /** The type that a value was first given. */
  typeOf(value: string): string | undefined {
    return this.index.get(value)?.type || undefined;
  }

  /** Stops looking for a value, even if it is learned again. */
  excuse(value: string): void {
    this.index.set(value, this.kindOf(this.typeOf(value) ?? '', 0, 'excused'), 0);
  }

  /** The longest known value at each word's start. */
  find(text: string): Finding[] {
    if (this.spreading === 0) return [];
    return this.index
      .find(text, (match) => isValueAgain(text, match))
      .map(({ start, end, value }) => ({ type: value.type, start, end, score: value.score, reason: 'repeat' }));
  }

  private add(value: string, type: string, score: number, spreads: Known['spreads']): boolean {
    const known = this.index.get(value);
    if (known && (known.spreads !== 'never' || spreads === 'never')) return false;
    this.index.set(value, this.kindOf(known?.type ?? type, score, spreads));
    if (spreads !== 'never') this.spreading++;
    return spreads !== 'never';
  }

  private kindOf(type: string, score: number, spreads: Known['spreads']): Known {
    const percent = Math.round(score * 100);
    const key = `${type} ${percent} ${spreads}`;
    if (!this.kinds.has(key)) this.kinds.set(key, { type, score: percent / 100, spreads });
    return this.kinds.get(key)!;
  }
}

function spreadOf(value: string, type: string, score: number): Known['spreads'] {
  // A short number, such as an age, is mostly something else when it comes again.
  const isShort = value.length < 2 || (!/\p{L}/u.test(value) && countDigits(value) < (type === 'DATE_TIME' ? 5 : 4));
  if (score < SURE || isShort || type === 'AGE' || (type === 'DATE_TIME' && !/\d/.test(value))) return 'never';
  if (!/^[\p{L}\p{M}]+$/u.test(value)) return 'always';
  const isOrdinary = TAGGER.isOrdinary(value);
  if (isIdeographAt(value, 0)) return isOrdinary && score < 0.9 ? 'never' : 'always';
  const lower = value.toLowerCase();
  if (NEVER_ALONE.has(lower) || PARTICLES.has(lower) || (isOrdinary && value.length < 3)) return 'never';
  // An account such as `root` or `sshd` has the name of a program or a thing.
  if (type === 'USERNAME' && (isOrdinary || score < 0.9) && value.length < 5) return 'never';
  // Whoever writes `my name is bill` will not use a capital later.
  const isSureInLowerCase = score >= 0.9 && value === lower && type !== 'USERNAME';
  return value.length < 3 || (isOrdinary && !isSureInLowerCase) ? 'capitalised' : 'always';
}

/** Each word of a name may stand for the person. Without spaces, so may the family name or the given name. */
function partsOfName(name: string): string[] {
  const words = wordsOf(name);
  if (words.length > 1) return words.filter((word) => word.length > 2 || /^\p{Lu}\p{Ll}$|^\p{Lo}{2}/u.test(word));
  return isIdeographAt(name, 0) && /^\p{sc=Han}{3,5}$/u.test(name)
    ? [name.slice(-2), name.slice(0, name.length > 3 ? 2 : 0)].filter((part) => part && !TAGGER.isOrdinary(part))
    : [];
}

function isValueAgain(text: string, { start, end, value: { spreads } }: PhraseMatch<Known>): boolean {
  if (spreads !== 'capitalised') return spreads === 'always';
  const opensQuestionOrOrder =
    OBJECT.test(text.slice(end, end + 6)) && /(?:^|[.!?\n"]) ?$/.test(text.slice(Math.max(0, start - 3), start));
  return /\p{Lu}/u.test(text.charAt(start)) && !opensQuestionOrOrder;
}

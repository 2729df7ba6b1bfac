import { LRUCache } from 'lru-cache';
import { listed } from '../language/languages';
import { TAGGER } from '../model/tagger';
import type { Finding, Span } from '../scanner-types';
import type { Alphabet } from '../text/alphabets';
import { countDigits, isIdeographAt, wordSet, wordsOf } from '../text/characters';
import { PhraseIndex, type PhraseMatch } from '../text/phrase-index';
import { opensQuestionOrOrder, PARTICLES } from '../labels/names';

/** A lesser finding does not spread: one slip would repeat through a whole document. */
export const SURE = 0.5;
const MAX_LENGTH = 300;
const NAME_ENDINGS = listed('nameEndings');
/** A name's forms take a dozen entries, which a list of a million names must not pay. */
const MOST_WITH_FORMS = 200_000;
const NEVER_ALONE = wordSet('the for mrs miss prof sir jnr snr you she her his not new');

interface Known {
  type: string;
  score: number;
  /** Where it is the value again: anywhere, only with a capital as an everyday word is, or nowhere. A spared name shields its words. */
  spreads: 'always' | 'capitalised' | 'never' | 'excused' | 'shields';
}

/** The values found so far, to be found wherever else they stand, and always with one type. */
export class KnownValues {
  private readonly index: PhraseIndex<Known>;
  private spreading = 0;

  constructor(alphabet?: Alphabet) {
    this.index = new PhraseIndex(alphabet);
  }

  /** How many are looked for. */
  get size(): number {
    return this.spreading;
  }

  /** With those whose type alone is remembered. */
  get entries(): number {
    return this.index.size;
  }

  /** Says whether the value is now looked for, and was not before. */
  learn(value: string, { type, score }: Pick<Finding, 'type' | 'score'>): boolean {
    if (value.length > MAX_LENGTH) return false;
    const isNew = this.add(value, type, score, spreadOf(value, type, score));
    if (type !== 'PERSON' || score < SURE || !isNew) return isNew;
    for (const part of partsOfName(value)) this.add(part, type, score, spreadOf(part, type, score));
    for (const word of this.entries < MOST_WITH_FORMS ? wordsOf(value) : []) {
      for (const form of inflectedForms(word)) this.add(form, type, score, spreadOf(word, type, score));
    }
    return true;
  }

  /** The type that a value was first given. */
  typeOf(value: string): string | undefined {
    return this.index.get(value)?.type || undefined;
  }

  /** Stops looking for a value, even if it is learned again. */
  excuse(value: string): void {
    this.index.set(value, kindOf(this.typeOf(value) ?? '', 0, 'excused'), 0);
  }

  /** Finds nothing in a phrase, not even the values that are its words. */
  shield(phrase: string): void {
    this.index.set(phrase, kindOf('', 0, 'shields'));
  }

  shieldsIn(text: string): Span[] {
    return this.index.find(text, ({ value }) => value.spreads === 'shields');
  }

  /** The longest known value at each word's start. */
  find(text: string): Finding[] {
    if (this.spreading === 0) return [];
    return this.index
      .find(text, (match) => isValueAgain(text, match))
      .filter(({ value }) => value.spreads !== 'shields')
      .map(({ start, end, value }) => ({ type: value.type, start, end, score: value.score, reason: 'repeat' }));
  }

  private add(value: string, type: string, score: number, spreads: Known['spreads']): boolean {
    const known = this.index.get(value);
    if (known && (known.spreads !== 'never' || spreads === 'never')) return false;
    this.index.set(value, kindOf(known?.type ?? type, score, spreads));
    if (spreads !== 'never') this.spreading++;
    return spreads !== 'never';
  }
}

/** Shared between values, so that each costs no more than its hash. */
const kinds = new LRUCache<string, Map<Known['spreads'], Known[]>>({ max: 1000, memoMethod: () => new Map() });

function kindOf(type: string, score: number, spreads: Known['spreads']): Known {
  const ofType = kinds.memo(type);
  if (!ofType.has(spreads)) ofType.set(spreads, []);
  const percent = Math.round(score * 100);
  return (ofType.get(spreads)![percent] ??= { type, score: percent / 100, spreads });
}

function spreadOf(value: string, type: string, score: number): Known['spreads'] {
  // A short number, such as an age, is mostly something else when it comes again.
  const isShort = value.length < 2 || (!/\p{L}/u.test(value) && countDigits(value) < (type === 'DATE_TIME' ? 5 : 4));
  if (score < SURE || isShort || type === 'AGE' || (type === 'DATE_TIME' && !/\d/.test(value))) return 'never';
  // A password opens as much for being an everyday word.
  if (!/^[\p{L}\p{M}]+$/u.test(value) || (type === 'PASSWORD' && value.length > 5)) return 'always';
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

function inflectedForms(word: string): string[] {
  const stem = /^(\p{sc=Cyrillic}{3,}?)[аяйь]?$/iu.exec(word)?.[1];
  return stem ? NAME_ENDINGS.map((ending) => stem + ending) : [];
}

function isValueAgain(text: string, { start, end, value: { spreads } }: PhraseMatch<Known>): boolean {
  if (spreads !== 'capitalised') return spreads === 'always' || spreads === 'shields';
  return /\p{Lu}/u.test(text.charAt(start)) && !opensQuestionOrOrder(text, { start, end });
}

import { type Finding, LETTERS_AND_DIGITS, PhraseIndex } from '@blotter/pii';

const MIN_LETTERS = 4;
const MIN_DIGITS = 7;
const MAX_LENGTH = 300;

interface Kind {
  type: string;
  /** A lone word may also be an ordinary one, so it matches only as a word with the same kind of initial. */
  word?: 'capital' | 'lower';
}

const EXCUSED: Kind = { type: '' };

/** The values found in a file, to look for again whatever their case, accents and punctuation. */
export class FoundValues {
  private readonly index = new PhraseIndex<Kind>(false, LETTERS_AND_DIGITS);
  private readonly kinds: Kind[] = [];

  get size(): number {
    return this.index.size;
  }

  /** Short numbers and words are left out: an age of 42 does not make every 42 personal. */
  add(type: string, value: string): void {
    const hasDigit = /\d/.test(value);
    if (!hasDigit && (type === 'DATE_TIME' || type === 'AGE')) return;
    const length = this.index.lengthOf(value);
    if (length < (hasDigit ? MIN_DIGITS : MIN_LETTERS) || length > MAX_LENGTH) return;
    const word = isLoneWord(value) ? initialOf(value) : undefined;
    const known = this.index.get(value);
    if (known === EXCUSED || (known && word)) return;
    let kind = this.kinds.find((other) => other.type === type && other.word === word);
    if (!kind) this.kinds.push((kind = { type, word }));
    this.index.set(value, kind, word ? 0 : Infinity);
  }

  /** Stops looking for a value, even if it is added again. */
  excuse(value: string): void {
    this.index.set(value, EXCUSED, 0);
  }

  /** The longest known value at each word start. */
  search(text: string, loneWords = true): Finding[] {
    return this.index
      .find(text, ({ start, value }) =>
        value.word ? loneWords && value.word === initialOf(text[start]!) : value !== EXCUSED,
      )
      .map(({ start, end, value }) => ({ type: value.type, start, end, score: 1 }));
  }
}

function initialOf(word: string): Kind['word'] {
  return /^\p{Lu}/u.test(word) ? 'capital' : 'lower';
}

export function isLoneWord(value: string): boolean {
  return /^[\p{L}\p{M}]+$/u.test(value);
}

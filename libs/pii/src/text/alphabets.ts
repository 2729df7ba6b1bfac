import { isIdeographAt, WORD_CHARACTER } from './characters';

const UNKNOWN = 0;
export const LETTER = 1;
export const CAPITAL = 2;
export const DIGIT = 3;
/** Must match as it is, and is a word of its own: `@`. */
export const OTHER = 4;
/** Separates words: `Mary Ann`, `Mary-Ann`. */
export const GAP = 5;
/** May stand inside a word or between two: `D.O.B`. */
export const DOT = 6;
/** Is read as if it were not there. */
export const UNSEEN = 7;
/** Of a character: one of the above. */
export type Kind = number;

/** How phrases are compared: what kind each UTF-16 unit is, and what it is without its case and accent. */
export class Alphabet {
  /** Holds a unit once its kind has been asked for. */
  readonly folded = new Uint16Array(0x10000);
  private readonly kinds = new Uint8Array(0x10000);

  /** @param maxSeparators How many may stand in a row within a phrase. */
  constructor(
    readonly maxSeparators: number,
    private readonly classify: (character: string) => Kind,
    private readonly fold: (character: string) => string,
  ) {}

  kindAt(text: string, offset: number): Kind {
    if (offset >= text.length) return OTHER;
    const unit = text.charCodeAt(offset);
    return this.kinds[unit] === UNKNOWN ? this.learn(unit) : this.kinds[unit]!;
  }

  private learn(unit: number): Kind {
    const character = String.fromCharCode(unit);
    this.folded[unit] = this.fold(character).charCodeAt(0);
    return (this.kinds[unit] = this.classify(character));
  }
}

const IS_WORD = new RegExp(WORD_CHARACTER, 'u');

/** For normalized text. Symbols count, so `C++` is not `C`. */
export const EXACT = new Alphabet(
  24,
  (character) => {
    if (/\.|[\u0300-\u036f]/.test(character)) return DOT;
    if (/[\s_'/(),-]/.test(character)) return GAP;
    if (!IS_WORD.test(character)) return OTHER;
    if (/\d/.test(character)) return DIGIT;
    return character.toLowerCase() === character ? LETTER : CAPITAL;
  },
  // Only Latin accents are dropped: a Korean syllable, say, also comes apart.
  (character) =>
    /[^\u0250-\u1dff\u1f00-\uffff]/.test(character)
      ? character.toLowerCase().normalize('NFD')
      : character.toLowerCase(),
);

/** For raw text, such as paths and ids. Only letters and digits count. */
export const LETTERS_AND_DIGITS = new Alphabet(
  3,
  (character) => {
    if (/[\p{M}\p{Cf}]/u.test(character)) return UNSEEN;
    if (!/[\p{L}\p{N}\p{Cs}]/u.test(character)) return GAP;
    return isIdeographAt(character, 0) ? OTHER : LETTER;
  },
  (character) => {
    const base = character.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
    return base.length === 1 ? base : character;
  },
);

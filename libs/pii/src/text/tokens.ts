/** Thai, Lao, Chinese and Japanese, which put no space between words. */
export const SPACELESS = String.raw`\u0e00-\u0eff\u2e80-\u9fff`;
/** A letter, mark or digit that joins its neighbours into a word, for patterns with the `u` flag. */
export const WORD_CHARACTER = String.raw`(?:(?![${SPACELESS}])[\p{L}\p{M}\p{N}])`;

/** A character of a link, after its scheme. */
export const URL_TAIL = String.raw`[^\s<>"\x60|\u3000-\u303f]`;

const WORD = String.raw`(?:[a-zA-Z\d]|(?![\0-\x7f])${WORD_CHARACTER}){1,200}`;
/** To spare the model, a link stands as its scheme alone, and a ruled line such as `------` as one character. */
const TOKEN = new RegExp(String.raw`(https?)://${URL_TAIL}{2,2000}|${WORD}|(\S)\2{3,200}|\S`, 'gu');

export interface Token {
  text: string;
  start: number;
  end: number;
}

/** Splits text into words and single other characters, as training/documents.py does, up to `limit` of them. */
export function tokenize(text: string, from: number, limit: number): Token[] {
  const tokens: Token[] = [];
  TOKEN.lastIndex = from;
  while (tokens.length < limit) {
    const match = TOKEN.exec(text);
    if (!match) break;
    tokens.push({ text: match[1] ?? match[2] ?? match[0], start: match.index, end: TOKEN.lastIndex });
  }
  return tokens;
}

export const hasLetterOrDigit = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

export const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

export const countDigits = (text: string): number => text.replace(/\D+/g, '').length;

/** A set of the words of a space-separated list. */
export const wordSet = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** The words of `homePhone`, `home_phone` or `HOMEPhone2`, without digits. */
export const splitIdentifier = (text: string): string[] =>
  text.match(/\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+(?!\p{Ll})/gu) ?? [];

export const TITLE = /^(?:mr|mrs|ms|miss|madam|sir|dr|prof)\b(?:[.,]? |[.,]?$)/i;

/** The lower-case words of names. */
export const PARTICLES = wordSet('van von der den de del della di da dos du la le bin ibn al el y of and');

/** Thai, Lao, Chinese and Japanese, which put no space between words. */
export const SPACELESS = String.raw`\u0e00-\u0eff\u2e80-\u9fff`;
/** A letter, mark or digit that joins its neighbours into a word, for patterns with the `u` flag. */
export const WORD_CHARACTER = String.raw`(?:(?![${SPACELESS}])[\p{L}\p{M}\p{N}])`;

const TOKEN = new RegExp(String.raw`(?:[a-zA-Z\d]|(?![\0-\x7f])${WORD_CHARACTER}){1,200}|\S`, 'gu');

export interface Token {
  text: string;
  start: number;
  end: number;
}

/** Splits text into words and single other characters, as training/documents.py does. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  TOKEN.lastIndex = 0;
  for (let match; (match = TOKEN.exec(text));) {
    tokens.push({ text: match[0], start: match.index, end: TOKEN.lastIndex });
  }
  return tokens;
}

export const hasLetterOrDigit = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

export const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

export const countDigits = (text: string): number => text.replace(/\D+/g, '').length;

/** A set of the words of a space-separated list. */
export const wordSet = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

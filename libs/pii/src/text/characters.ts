/** Thai, Lao, Chinese and Japanese, which put no space between words. */
export const SPACELESS = String.raw`\u0e00-\u0eff\u2e80-\u9fff`;
/** A letter, mark or digit that joins its neighbours into a word, for patterns with the `u` flag. */
export const WORD_CHARACTER = String.raw`(?:(?![${SPACELESS}])[\p{L}\p{M}\p{N}])`;

/** A letter, mark or digit of a word that stands between spaces. */
export const IN_WORD = 1;
/** A Chinese or Japanese character, which is a token by itself. */
export const IDEOGRAPH = 2;
export const SYMBOL = 3;
export const SPACE = 4;
export const LINE_BREAK = 5;

const classes = new Uint8Array(0x10000);
const folded = new Uint16Array(0x10000);

/** Of a UTF-16 unit. A pair is judged by its first half. */
export const classOf = (unit: number): number => classes[unit] || learn(unit);

/** A unit without its case and accent. training/lexicon.py does the same. */
export function fold(unit: number): number {
  if (!classes[unit]) learn(unit);
  return folded[unit]!;
}

function learn(unit: number): number {
  const character = String.fromCharCode(unit);
  folded[unit] = unit < 0x2000 ? character.toLowerCase().normalize('NFD').charCodeAt(0) : unit;
  return (classes[unit] = classify(character));
}

function classify(character: string): number {
  if (character === '\n') return LINE_BREAK;
  if (/\s/.test(character)) return SPACE;
  if (/[\ud840-\ud888]/.test(character)) return IDEOGRAPH;
  if (!/[\p{L}\p{M}\p{N}]/u.test(character)) return SYMBOL;
  return /[\u2e80-\u9fff\uf900-\ufaff\uff66-\uff9f]/.test(character) ? IDEOGRAPH : IN_WORD;
}

export const isIdeographAt = (text: string, offset: number): boolean => classOf(text.charCodeAt(offset)) === IDEOGRAPH;

export const hasLetterOrDigit = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

export const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

export function countDigits(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at++) if (isDigit(text.charCodeAt(at))) count++;
  return count;
}

export const isDigit = (unit: number): boolean => unit >= 0x30 && unit <= 0x39;

/** A set of the words of a space-separated list. */
export const wordSet = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** A copy of a slice, which would otherwise keep its whole text alive. */
export const detached = (slice: string): string => ` ${slice}`.slice(1);

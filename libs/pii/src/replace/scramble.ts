import type { Dice } from './dice';

const range = (first: string, count: number) =>
  String.fromCharCode(...Array.from({ length: count }, (_, at) => first.charCodeAt(0) + at));

export const DIGITS = range('0', 10);
export const LETTERS = range('a', 26);
const ALPHABETS = [DIGITS, LETTERS, range('а', 32), range('ぁ', 83), range('ァ', 83)];

/** The digits, or the small letters of its script, that a character is one of. */
export const alphabetOf = (character: string): string | undefined =>
  ALPHABETS.find((alphabet) => alphabet.includes(character.toLowerCase()));

export function inCaseOf(original: string, word: string): string {
  if (original === original.toUpperCase() && original !== original.toLowerCase()) return word.toUpperCase();
  return /^\p{Ll}/u.test(original) && original === original.toLowerCase() ? word.toLowerCase() : word;
}

/** A digit for a digit and a letter for a letter. A number does not gain a leading zero. */
export function scramble(value: string, dice: Dice): string {
  return value.replace(/[\p{L}\p{N}]\p{M}*/gu, (character, at: number) => {
    if (!/\p{N}/u.test(character)) return inCaseOf(character, dice.pick(alphabetOf(character) ?? LETTERS));
    return String(dice.between(character === '0' || /\d/.test(value.charAt(at - 1)) ? 0 : 1, 9));
  });
}

export const scrambleDigits = (value: string, dice: Dice): string =>
  value.replace(/\d+/g, (digits) => scramble(digits, dice));

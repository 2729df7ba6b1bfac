// An identifier's stand-in follows from its characters and not from its type, so that a key which is taken for one
// type here and for another there still joins, and no two keys of a column meet.
import { isIban, passesLuhn } from '../shapes/checksums';
import { NATIONAL_IDS } from '../shapes/national-ids';
import type { Dice, DiceFor } from './dice';
import { successors } from './permutation';
import { alphabetOf, DIGITS, inCaseOf, scramble } from './scramble';

const HEX = '0123456789abcdef';
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const UUID_VERSION_AND_VARIANT = [14, 19];
const LONG_HEX = /^(?=.*[a-f])(?:[\da-f]{16,}|[\da-f]{2}(?:[:-][\da-f]{2}){5,7})$/i;
const IBAN_COUNTRY = /[A-Za-z]{2}(?= ?\d\d[\dA-Za-z ]{11})/.source;
const CARD_NETWORK = /\d(?=(?:[ -]?\d){14,15}$)/.source;
/** As in `CUST-00123`. */
const SERIES_LETTERS = /(?:[A-Z]{4}[_-]|[A-Z]{1,3})(?=[ _-]?\d{3}[\d -]*$)/.source;
/** The beginning of an identifier that says only what kind it is. */
const SERIES = new RegExp(`^(?:${IBAN_COUNTRY}|${CARD_NETWORK}|urn:uuid:|[0\\\\]x|${SERIES_LETTERS})`);
/** Past this, two random stand-ins are as sure to differ. */
const MAX_LENGTH = 60;
/** Enough for two check digits and a date to fit by chance. */
const MAX_STEPS = 5000;

const fitsBits = (bits: bigint) => (value: string) => /^\d+$/.test(value) && BigInt(value) < 2n ** bits;

/** A stand-in has the same first form as its value, or like it has none. */
const FORMS: ((value: string) => boolean)[] = [
  (value) => /^[a-z]{2} ?\d\d.{11}/i.test(value) && isIban(value),
  (value) => /^\d(?:[ .-]?\d){11,18}$/.test(value) && passesLuhn(value),
  (value) => /^(?!000|666|9)\d{3}([ .-]?)(?!00)\d\d\1(?!0000)\d{4}$/.test(value),
  ...NATIONAL_IDS.filter(({ shape }) => shape)
    // A checksum says more than a shape.
    .toSorted((a, b) => Number(!a.check) - Number(!b.check))
    .map(({ shape, check }) => {
      const whole = new RegExp(`^(?:${shape!.source})$`);
      return (value: string) => whole.test(value) && (check?.(value) ?? true);
    }),
];
/** It also fits the integer columns that its value fits. */
const WIDTHS = [31n, 53n, 63n].map(fitsBits);

const formOf = (value: string) =>
  `${FORMS.findIndex((fits) => fits(value))} ${WIDTHS.findIndex((fits) => fits(value))}`;

/** Another identifier of the same layout and checksum, which no other value gets. */
export function identifierLike(value: string, diceFor: DiceFor, keepsSeries = true): string {
  const kept = (keepsSeries && SERIES.exec(value)?.[0]) || '';
  const rest = value.slice(kept.length);
  const characters = [...rest];
  const isBytes = /^[0\\]x[\da-f]+$/i.test(value) && kept !== '';
  if (isBytes && rest.length > MAX_LENGTH) return kept + randomHex(rest.length, diceFor(`identifier:${value}`));
  if (rest.length > MAX_LENGTH || characters.some((each) => /[\p{L}\p{N}]/u.test(each) && !alphabetOf(each)))
    return kept + scramble(rest, diceFor(`identifier:${value}`));

  const isHex = UUID.test(rest) || LONG_HEX.test(rest) || isBytes;
  const alphabets = characters.map((character, at) => {
    const alphabet = alphabetOf(character);
    if (!alphabet || (UUID.test(rest) && UUID_VERSION_AND_VARIANT.includes(at))) return undefined;
    if (isHex) return HEX;
    // A number neither gains nor loses a leading zero.
    if (at > 0 || kept || alphabet !== DIGITS || rest.length === 1) return alphabet;
    return character === '0' ? undefined : DIGITS.slice(1);
  });
  const spell = (letters: string[]) =>
    kept + letters.map((letter, at) => inCaseOf(isHex ? rest : characters[at]!, letter)).join('');
  const form = formOf(value);
  return nextSpelling(characters, alphabets, diceFor, spell, (standIn) => formOf(standIn) === form) ?? value;
}

const randomHex = (length: number, dice: Dice) => Array.from({ length }, () => dice.pick(HEX)).join('');

/** The same country code and grouping. */
export function phoneLike(value: string, diceFor: DiceFor): string {
  if (/^\d+$/.test(value)) return identifierLike(value, diceFor);
  const kept = /^(?:\(?\+(?:\d{1,3}(?=\D)|[17]|\d\d)|\(?0)/.exec(value)?.[0] ?? '';
  const characters = [...value.slice(kept.length)];
  if (characters.length > MAX_LENGTH) return scramble(value, diceFor(`phone:${value}`));
  const alphabets = characters.map((character) => (/[\dA-Z]/.test(character) ? alphabetOf(character) : undefined));
  const spell = (letters: string[]) => kept + letters.map((letter, at) => inCaseOf(characters[at]!, letter)).join('');
  const opensWithZero = (phone: string) => /^\W*0/.test(phone.slice(kept.length));
  return (
    nextSpelling(characters, alphabets, diceFor, spell, (phone) => opensWithZero(phone) === opensWithZero(value)) ??
    value
  );
}

export function ipAddressLike(value: string, diceFor: DiceFor): string {
  const [, address = '', rest = ''] = /^((?:\d{1,3}\.){3}\d{1,3})(.*)$/s.exec(value) ?? [];
  if (!address) {
    const dice = diceFor(`address:${value.toLowerCase()}`);
    return value.replace(/[\p{L}\p{N}](?<!\/\d*)/gu, (character) => inCaseOf(character, dice.pick(HEX)));
  }
  const number = address.split('.').reduce((sum, octet) => sum * 256n + (BigInt(octet) % 256n), 0n);
  const [next] = successors(number, 2n ** 32n, diceFor('address').secret());
  return [24n, 16n, 8n, 0n].map((bits) => (next! >> bits) & 255n).join('.') + rest;
}

/** Reads the characters that have an alphabet as the digits of one number, and spells its first successor that fits. */
function nextSpelling(
  characters: string[],
  alphabets: (string | undefined)[],
  diceFor: DiceFor,
  spell: (letters: string[]) => string,
  fits: (standIn: string) => boolean,
): string | undefined {
  let [number, size] = [0n, 1n];
  alphabets.forEach((alphabet, at) => {
    if (!alphabet) return;
    number = number * BigInt(alphabet.length) + BigInt(alphabet.indexOf(characters[at]!.toLowerCase()));
    size *= BigInt(alphabet.length);
  });
  let first: string | undefined;
  let steps = 0;
  for (let next of successors(number, size, diceFor(`identifiers:${size}`).secret())) {
    const letters = [...characters];
    for (let at = letters.length - 1; at >= 0; at--) {
      const alphabet = alphabets[at];
      if (!alphabet) continue;
      letters[at] = alphabet[Number(next % BigInt(alphabet.length))]!;
      next /= BigInt(alphabet.length);
    }
    const standIn = spell(letters);
    if (fits(standIn)) return standIn;
    first ??= standIn;
    if (++steps === MAX_STEPS) break;
  }
  return first;
}

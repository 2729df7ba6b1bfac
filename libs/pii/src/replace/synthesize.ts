import { isIban, passesLuhn } from '../shapes/checksums';
import { NATIONAL_IDS } from '../shapes/national-ids';
import { normalize } from '../text/normalize';
import { wordsOf } from '../text/characters';
import type { Dice } from './dice';
import {
  ADDRESS_WORDS,
  inCaseOf,
  isStateCode,
  MONTHS,
  nameLike,
  organizationLike,
  placeLike,
  WEEKDAYS,
} from './stand-in-words';

/** Gives the dice for a value, or for a word of one. */
export type DiceFor = (seed: string) => Dice;
type Maker = (value: string, dice: Dice, diceFor: DiceFor) => string;

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
/** Enough to hit two check digits by chance. */
const ATTEMPTS = 2000;

/** A stand-in of the same type and format. It passes the original's checksum, and never holds the original. */
export function synthesize(type: string, original: string, diceFor: DiceFor): string {
  const value = normalize(original).text;
  const dice = diceFor(`${type}:${value.toLowerCase()}`);
  const make = MAKERS.get(type) ?? scrambled;
  const checks = (CHECKS.get(type) ?? []).filter((check) => check(value));
  const differs = (standIn: string) => !standIn.toLowerCase().includes(value.toLowerCase());
  let fallback: string | undefined;
  for (let attempt = 0; attempt < (value.length < 100 ? ATTEMPTS : 3); attempt++) {
    const standIn = make(value, dice, attempt ? () => dice : diceFor);
    if (!differs(standIn)) continue;
    if (checks.every((check) => check(standIn))) return standIn;
    fallback ??= standIn;
  }
  // A value of symbols alone has nothing for the makers to change.
  return (
    fallback ?? Array.from(original, () => dice.pick(LETTERS.replace(original.charAt(0).toLowerCase(), ''))).join('')
  );
}

/** A digit for a digit and a letter for a letter. A number does not gain a leading zero. */
function scramble(value: string, dice: Dice, letters = LETTERS): string {
  return value.replace(/[\p{L}\p{N}]\p{M}*/gu, (character, at: number) => {
    if (!/\p{N}/u.test(character)) return inCaseOf(character, dice.pick(letters));
    return String(dice.between(character === '0' || /\d/.test(value.charAt(at - 1)) ? 0 : 1, 9));
  });
}

const scrambleAfter =
  (prefix: RegExp, letters?: string): Maker =>
  (value, dice) => {
    const kept = prefix.exec(value)?.[0] ?? '';
    return kept + scramble(value.slice(kept.length), dice, letters);
  };
const scrambleDigits = (value: string, dice: Dice) => value.replace(/\d+/g, (digits) => scramble(digits, dice));
const scrambleHex: Maker = (value, dice) => scramble(value, dice, 'abcdef');

/** Word by word, so that `Baker` alone gets the name that it has in `Ingrid Baker`. */
const person: Maker = (value, _, diceFor) => {
  const originals = new Set(wordsOf(value.toLowerCase()));
  return value.replace(/[\p{L}\p{M}\p{N}]+/gu, (word) => {
    const dice = diceFor(`name:${word.toLowerCase()}`);
    for (let attempt = 0; ; attempt++) {
      const name = word.length === 1 ? dice.pick(LETTERS).toUpperCase() : nameLike(word, dice);
      if (!originals.has(name.toLowerCase()) || attempt > 50) return inCaseOf(word, name);
    }
  });
};

const address: Maker = (value, dice) =>
  value.replace(/[\p{L}\p{M}\p{N}]+/gu, (word) => {
    if (ADDRESS_WORDS.has(word.toLowerCase())) return word;
    if (/^\d+(?:st|nd|rd|th)$/i.test(word)) return `${dice.between(4, 20)}th`;
    if (isStateCode(word)) return placeLike(word, dice);
    return /\d/.test(word) || word.length < 3 ? scramble(word, dice) : inCaseOf(word, nameLike('', dice));
  });

/** Each number stays in the range that its place allows, whatever the order of day and month. */
const date: Maker = (value, dice) =>
  value.replace(/(\d+)(st|nd|rd|th)?|\p{L}{3,}/giu, (part, digits?: string, ordinal?: string) => {
    if (digits === undefined) {
      const names = [MONTHS, WEEKDAYS].find((list) =>
        list.some((name) => name.toLowerCase().startsWith(part.toLowerCase())),
      );
      if (!names) return /^(?:the|day|utc|gmt|\w{1,2}[sde]t)$/i.test(part) ? part : inCaseOf(part, dice.pick(MONTHS));
      return inCaseOf(part, dice.pick(names).slice(0, part.length === 3 && part !== 'May' ? 3 : undefined));
    }
    const year = (near: string) => String(Number(near) - dice.between(1, 9)).padStart(4, '0');
    const small = () => String(dice.between(1, 12)).padStart(2, '0');
    if (ordinal) return `${dice.between(4, 20)}th`;
    if (digits.length === 1) return String(dice.between(1, 9));
    if (digits.length === 4 && digits > '1000') return year(digits);
    if (digits.length === 8)
      return /^(?:19|20)/.test(digits)
        ? year(digits.slice(0, 4)) + small() + small()
        : small() + small() + year(digits.slice(4));
    if (digits.length === 2 && digits > '59') return String(dice.between(60, 99));
    return digits.replace(/\d\d/g, small);
  });

const email: Maker = (value, dice, diceFor) => {
  const local = /^[^@\s[({]*/.exec(value)?.[0] || 'user';
  const words = local.replace(/\p{L}+/gu, (word) => person(word, dice, diceFor));
  return `${scrambleDigits(words, dice)}@example.${dice.pick(['com', 'org', 'net'])}`;
};

const url: Maker = (value, dice) => {
  const [, scheme = '', rest = ''] = /^((?:[a-z\d+]+:\/\/)?(?:www\.)?)[^/?#]*(.*)$/is.exec(value) ?? [];
  return `${scheme}${nameLike('', dice).toLowerCase()}.example.${dice.pick(['com', 'org', 'net'])}${scramble(rest, dice)}`;
};

const scrambled: Maker = (value, dice) => scramble(value, dice);

const MAKERS = new Map<string, Maker>(
  Object.entries({
    PERSON: person,
    ORGANIZATION: organizationLike,
    LOCATION: (value, dice) => (/\d\.\d/.test(value) ? scrambleDigits(value, dice) : placeLike(value, dice)),
    STREET_ADDRESS: address,
    DATE_TIME: date,
    DATE_OF_BIRTH: date,
    AGE: (value, dice) =>
      /^\d+$/.test(value)
        ? String(Math.abs(Number(value) + dice.between(-5, 5)))
        : dice.pick(['twenty', 'thirty', 'forty', 'fifty']),
    EMAIL_ADDRESS: email,
    URL: url,
    PHONE_NUMBER: (value, dice) => {
      const kept = /^(?:\(?\+(?:\d{1,3}(?=\D)|[17]|\d\d)|\(?0)/.exec(value)?.[0] ?? '';
      return kept + value.slice(kept.length).replace(/\d+|[A-Z]+/g, (part) => scramble(part, dice));
    },
    IP_ADDRESS: (value, dice, diceFor) =>
      value.includes(':')
        ? scrambleHex(value, dice, diceFor)
        : value.replace(/\d+/g, () => String(dice.between(1, 223))),
    MAC_ADDRESS: scrambleHex,
    CREDIT_CARD: (value, dice, diceFor) =>
      (/^\d\d?\/\d+$/.test(value) ? date : scrambleAfter(/^\d(?=.{11})/))(value, dice, diceFor),
    IBAN_CODE: scrambleAfter(/^[a-z]{2}/i),
    CRYPTO: scrambleAfter(/^(?:0x|bc1|.)/, 'abcdef'),
  } satisfies Record<string, Maker>),
);

const CHECKS = new Map<string, ((value: string) => boolean)[]>([
  ...NATIONAL_IDS.map(({ type, shape, check }): [string, ((value: string) => boolean)[]] => {
    const whole = shape && new RegExp(`^(?:${shape.source})$`);
    return [type, [(value) => whole?.test(value) ?? true, check ?? (() => true)]];
  }),
  ['CREDIT_CARD', [passesLuhn]],
  ['IBAN_CODE', [isIban]],
  ['US_SSN', [(value) => !/^(?:000|666|9)|^...\D00\D|0000$/.test(value)]],
]);

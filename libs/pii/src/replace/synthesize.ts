import type { Standing } from '../scanner-types';
import { normalize } from '../text/normalize';
import type { Dice, DiceFor } from './dice';
import { identifierLike, ipAddressLike, phoneLike } from './identifiers';
import { LETTERS, scramble, scrambleDigits } from './scramble';
import { daysToShift, shiftDate } from './shift-date';
import { addressLike, familyNameIn, organizationLike, personLike, placeLike } from './stand-in-words';

type Maker = (value: string, dice: Dice, diceFor: DiceFor) => string;

const ATTEMPTS = 20;
/** With 56 bits, two of a million addresses share a stand-in once in 200,000 keys, and only if their names agree too. */
const EMAIL_TAG_LETTERS = 12;
/** What a login reads before it compares, as in `$2b$10$` and `$argon2id$v=19$m=65536,t=3,p=4$`. */
const HASH_SCHEME = /^\$(?:2[aby]\$\d\d|argon2i?d?\$v=\d+\$m=\d+,t=\d+,p=\d+)\$/;
/** So that a stand-in fits the column that its value does, it is no longer than that, or than this. */
const SHORT_EMAIL = 32;
const DOMAINS = ['example.com', 'example.org', 'example.net'];

/** A stand-in of the same type and format. Only a time of day, which a shift by days leaves alone, holds the original. */
export function synthesize(type: string, original: string, diceFor: DiceFor, standing: Standing): string {
  const value = normalize(original).text;
  if (type === 'DATE_TIME' || type === 'DATE_OF_BIRTH') {
    const shifted = shiftDate(value, daysToShift(diceFor(`shift:${standing.subject ?? ''}`)), standing.isDayFirst);
    if (shifted !== undefined) return shifted;
  }
  const isKey = standing.fhir === 'id' || (standing.isNumber && !NUMERIC_TYPES.has(type));
  const make = (isKey ? undefined : MAKERS.get(type)) ?? identifier;
  const dice = diceFor(`${type}:${value.toLowerCase()}`);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const standIn = make(value, dice, attempt ? () => dice : diceFor);
    if (!standIn.toLowerCase().includes(value.toLowerCase())) return standIn;
  }
  // A value of symbols alone has nothing for the makers to change.
  return Array.from(original, () => dice.pick(LETTERS.replace(original.charAt(0).toLowerCase(), ''))).join('');
}

const identifier: Maker = (value, _, diceFor) => identifierLike(value, diceFor);
/** Its first letters are no series, and may be someone's initials. */
const credential: Maker = (value, _, diceFor) => {
  const scheme = HASH_SCHEME.exec(value)?.[0] ?? '';
  return scheme + identifierLike(value.slice(scheme.length), diceFor, /^[0\\]x[\da-f]+$/i.test(value));
};

/** For what is no date that can be moved, such as `Christmas Eve` or a month of birth. */
const unreadDate: Maker = (value, dice) =>
  /^\d\d?$/.test(value)
    ? String(dice.between(1, 12))
    : /\p{L}/u.test(value)
      ? shiftDate('January 1', dice.between(0, 365))!
      : scrambleDigits(value, dice);

/** Two spellings of an address differ in their case alone, so they join wherever they did. */
const email: Maker = (value, dice, diceFor) => {
  const words = /^[^@]*/.exec(value.toLowerCase())![0].match(/[a-z]{2,}/g) ?? ['user'];
  const names = personLike(words.slice(0, 2).join('.'), diceFor)
    .normalize('NFD')
    .replace(/[^a-z.]/g, '');
  const tag = Array.from({ length: EMAIL_TAG_LETTERS }, () => dice.pick(LETTERS)).join('');
  const ending = `.${tag}@${dice.pick(DOMAINS)}`;
  const room = Math.max(value.length, SHORT_EMAIL) - ending.length;
  const address = (names.length > room ? names.split('.')[0]!.slice(0, room) : names) + ending;
  if (value === value.toLowerCase()) return address;
  const cases = diceFor(`case:${value}`);
  return address.replace(/^.|[a-z](?=[a-z]*@)/g, (letter, at: number) =>
    at === 0 || cases.between(0, 1) ? letter.toUpperCase() : letter,
  );
};

const url: Maker = (value, dice) => {
  const [, scheme = '', rest = ''] = /^((?:[a-z\d+]+:\/\/)?(?:www\.)?)[^/?#]*(.*)$/is.exec(value) ?? [];
  return `${scheme}${familyNameIn('en', dice).toLowerCase()}.${dice.pick(DOMAINS)}${scramble(rest, dice)}`;
};

/** A latitude stays under 90 and a longitude under 180. */
const coordinates: Maker = (value, dice) =>
  value.replace(/(\d+)(\.\d+)?/g, (_, whole: string, fraction = '') => {
    const degrees = Number(whole) > 90 ? dice.between(91, 179) : dice.between(1, 59);
    return degrees + scrambleDigits(fraction as string, dice);
  });

const age: Maker = (value, dice) =>
  /^\d+$/.test(value)
    ? String(Math.abs(Number(value) + dice.between(-5, 5)))
    : dice.pick(['twenty', 'thirty', 'forty', 'fifty']);

const card: Maker = (value, dice, diceFor) =>
  /^\d\d?\/\d+$/.test(value)
    ? value.replace(/^\d+/, String(dice.between(1, 12)).padStart(2, '0')).replace(/\d$/, String(dice.between(0, 9)))
    : identifierLike(value, diceFor);

/** Their makers give a number for a number. */
const NUMERIC_TYPES = new Set(['AGE', 'LOCATION', 'DATE_TIME', 'DATE_OF_BIRTH']);

const MAKERS = new Map<string, Maker>(
  Object.entries({
    PERSON: (value, _, diceFor) => personLike(value, diceFor),
    ORGANIZATION: organizationLike,
    LOCATION: (value, dice, diceFor) =>
      (/\d\.\d|\d°|^-?\d+$/.test(value) ? coordinates : placeLike)(value, dice, diceFor),
    STREET_ADDRESS: addressLike,
    DATE_TIME: unreadDate,
    DATE_OF_BIRTH: unreadDate,
    AGE: age,
    EMAIL_ADDRESS: email,
    URL: url,
    PHONE_NUMBER: (value, _, diceFor) => phoneLike(value, diceFor),
    IP_ADDRESS: (value, _, diceFor) => ipAddressLike(value, diceFor),
    CREDIT_CARD: card,
    USERNAME: credential,
    PASSWORD: credential,
    SECRET: credential,
  } satisfies Record<string, Maker>),
);

import { countrySpecs } from 'ibantools';
import { isIban, passesLuhn } from './checksums';
import { END, START, sticky, type Shape } from './shape';

/** The networks' first digits, with the lengths that each issues. Millisecond timestamps fit none. */
const ISSUED = /^(?:4\d{12}|[2-6]\d{14,18}|3\d{13}|(?:5[06-9]|6\d)\d{10,12}|0604\d{8,15}|1\d{14}|8[12]\d{14})$/;

export const isCard = (value: string): boolean => ISSUED.test(value.replace(/\D/g, '')) && passesLuhn(value);

/** The length of the IBAN that starts `value`, by its country, so that a word after it is left alone. */
function ibanLength(value: string): number {
  const characters = countrySpecs[value.slice(0, 2).toUpperCase()]?.chars;
  const length = characters && [...value.matchAll(/\w/g)][characters - 1]?.index;
  return length && !/\w/.test(value.charAt(length + 1)) ? length + 1 : 0;
}

const CARD_NUMBER = String.raw`(?:\d{13,19}|\d{4}(?:[ -]\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{5})`;
const CARD_DETAIL = String.raw`(?:\d\d/(?:20)?\d\d|\d{2,4})`;

export const MONEY_SHAPES: Shape[] = [
  {
    name: 'IBAN',
    type: 'IBAN_CODE',
    score: 0.99,
    at: /^[a-z]{2}\d\d|^[A-Z]{2}$/i,
    pattern: sticky('i')`[a-z]{2} ?\d\d(?:[ \n-]?[a-z\d]){11,31}`,
    accept: (value) => {
      const length = ibanLength(value);
      return length > 0 && isIban(value.slice(0, length)) && length;
    },
  },
  {
    name: 'mistyped IBAN',
    type: 'IBAN_CODE',
    score: 0.6,
    at: /^[A-Z]{2}\d\d/,
    pattern: sticky()`[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2}(?: ?[A-Z\d]){3,23}`,
    accept: (value) => /\d{4}/.test(value) && ibanLength(value),
  },
  {
    name: 'card number',
    type: 'CREDIT_CARD',
    score: 0.95,
    at: /^\d(?:\d{3,18})?$/,
    digits: 12,
    isDoubtful: true,
    pattern: sticky()`${START}(?<!_-?)(?:\d{12,19}|\d{4}(?:[ .\n-]{1,3}\d{4}){2}(?:[ .\n-]{1,3}\d{4} \d{3}|[ .\n-]{1,3}\d{1,4})?|
      \d{4,8}(?:[ .-]\d{4,8}){1,2}|\d(?: \d){14,15})${END}`,
    // Three digits after the sixteenth may be the security code.
    accept: (value) => isCard(value) || (/ \d{3}$/.test(value) && isCard(value.slice(0, -4)) && value.length - 4),
  },
  {
    name: 'mistyped or partly hidden card number',
    type: 'CREDIT_CARD',
    score: 0.6,
    at: /^(?:\d{4,6}|[Xx*•])/,
    pattern: sticky()`${START}(?:\d{4}([ -])\d{4}\1\d{4}\1\d{4}|(?:\d{4,6}[ -]?)?(?<![Xx*•])(?:[Xx*•]{4}[ -]?){2,3}\d{4})${END}`,
    accept: (value) => !/^(?:(?:19|20)\d\d\D?)+$/.test(value),
  },
  {
    name: 'expiry or security code after a card number',
    type: 'CREDIT_CARD',
    score: 0.6,
    at: /^\d{2,4}$/,
    pattern: sticky()`(?<=[,;|\t] ?)(?<=${START}${CARD_NUMBER}(?: ?[,;|\t] ?${CARD_DETAIL}){0,2} ?[,;|\t] ?)${CARD_DETAIL}(?= ?[,;|\t\n]|$)`,
  },
  {
    name: 'wallet address',
    type: 'CRYPTO',
    score: 0.85,
    at: /^\w{26,90}$/,
    pattern: sticky()`(?:0x[\da-fA-F]{40}|(?:bc|tb|ltc)1[ac-hj-np-z02-9]{25,87}|[13LMDT][1-9A-HJ-NP-Za-km-z]{25,34})\b`,
    accept: (value) =>
      /^(?:0x|[a-z]+1)/.test(value) ||
      (/[G-Z]/.test(value.slice(1)) && /[g-z]/.test(value) && /\d.*[A-Za-z].*\d/.test(value)),
  },
];

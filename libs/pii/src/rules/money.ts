import { countrySpecs, isValidIBAN } from 'ibantools';
import { anyOf, DIGIT, DIGITS, END, isQuantity, regex, START, type PatternRule } from './pattern-rule';

/** The networks' first digits, with the lengths that each issues. Millisecond timestamps fit none. */
const ISSUED = /^(?:4\d{12}|[2-6]\d{14,18}|3\d{13}|(?:5[06-9]|6\d)\d{10,12}|0604\d{8,15}|1\d{14}|8[12]\d{14})$/;

export function passesLuhn(value: string): boolean {
  const digits = value.replace(/\D+/g, '');
  let sum = 0;
  for (let at = 0; at < digits.length; at++) {
    const digit = Number(digits[at]);
    sum += (digits.length - at) % 2 ? digit : ((2 * digit) % 10) + Number(digit > 4);
  }
  return sum % 10 === 0;
}

const isCard = (value: string) => ISSUED.test(value.replace(/\D/g, '')) && passesLuhn(value);

/** The length of the IBAN that starts `value`, by its country, so that a word after it is left alone. */
function ibanLength(value: string): number {
  const characters = countrySpecs[value.slice(0, 2).toUpperCase()]?.chars;
  const length = characters && [...value.matchAll(/\w/g)][characters - 1]?.index;
  return length && !/\w/.test(value.charAt(length + 1)) ? length + 1 : 0;
}

export const isIban = (value: string): boolean => isValidIBAN(value.replace(/\W/g, '').toUpperCase());

const IBAN = regex('gi')`\b[a-z]{2} ?\d\d(?:[ \n-]?[a-z\d]){11,31}`;

export const MONEY_RULES: PatternRule[] = [
  {
    type: 'IBAN_CODE',
    score: 0.99,
    needs: DIGITS,
    pattern: IBAN,
    accept: (value) => {
      const length = ibanLength(value);
      return length > 0 && isIban(value.slice(0, length)) && length;
    },
  },
  {
    // Mistyped, or an example.
    type: 'IBAN_CODE',
    score: 0.6,
    needs: DIGITS,
    pattern: regex('g')`\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2}(?: ?[A-Z\d]){3,23}`,
    accept: (value) => /\d{4}/.test(value) && ibanLength(value),
  },
  {
    type: 'CREDIT_CARD',
    score: 0.95,
    needs: DIGITS,
    pattern: regex(
      'g',
    )`${START}(?:\d{12,19}|\d{4}(?:[ .\n-]{1,3}\d{4}){2}(?:[ .\n-]{1,3}\d{4} \d{3}|[ .\n-]{1,3}\d{1,4})?|
      \d{4}[ .-]\d{6}[ .-]\d{4,5}|\d{8}[ -]\d{8}|\d(?: \d){14,15})${END}`,
    // Three digits after the sixteenth may be the security code.
    accept: (value, after) =>
      !isQuantity(value, after) &&
      (isCard(value) || (/ \d{3}$/.test(value) && isCard(value.slice(0, -4)) && value.length - 4)),
  },
  {
    // Grouped as only cards are, though mistyped or partly hidden.
    type: 'CREDIT_CARD',
    score: 0.6,
    needs: /\d{4}[ -]\d{4}|[Xx*•]{4}/,
    pattern: regex(
      'g',
    )`${START}(?:\d{4}([ -])\d{4}\1\d{4}\1\d{4}|(?:\d{4,6}[ -]?)?(?<![Xx*•])(?:[Xx*•]{4}[ -]?){2,3}\d{4})${END}`,
    accept: (value) => !/^(?:(?:19|20)\d\d\D?)+$/.test(value),
  },
  {
    type: 'CREDIT_CARD',
    score: 0.6,
    needs: /\d{4}/,
    pattern: regex(
      'gi',
    )`\b${anyOf('card visa mastercard amex')}(?: number)? (?:ending|ends|last four|last 4)(?: in| with| digits)?:? (?<value>\d{4})\b`,
  },
  {
    type: 'CRYPTO',
    score: 0.85,
    needs: DIGIT,
    pattern: regex(
      'g',
    )`\b(?:0x[\da-fA-F]{40}|(?:bc|tb|ltc)1[ac-hj-np-z02-9]{25,87}|[13LMDT][1-9A-HJ-NP-Za-km-z]{25,34})\b`,
    accept: (value) =>
      /^(?:0x|[a-z]+1)/.test(value) || (/[G-Z]/.test(value.slice(1)) && /[g-z]/.test(value) && /\d/.test(value)),
  },
];

import { isPossiblePhoneNumber, isValidPhoneNumber, type CountryCode } from 'libphonenumber-js/max';
import { countDigits } from '../text/characters';
import { END, START, sticky, type Shape } from './shape';

export const EXTENSION = String.raw`(?:,? ?(?:x|ext\.?|extension) ?\d{1,6})?`;
/** Where a run of digits with no label or grouping is tried as a number. */
const BARE_NUMBER_COUNTRIES: [RegExp, CountryCode[]][] = [
  [/^0/, ['GB', 'FR', 'AU', 'DE', 'JP']],
  [/^1\d{10}$/, ['US', 'CN']],
  [/^[2-9]\d{9}$/, ['US']],
  [/^[6-9]\d{9}$/, ['IN']],
  [/^[78]9\d{9}$/, ['RU']],
];

/** Drops the groups that belong to what follows, going by the lengths that the country has. */
function internationalLength(value: string): number | boolean {
  const number = value.replace(/^\(?(?:\+|00) ?/, '+');
  for (let kept = number; countDigits(kept) >= 8; kept = kept.replace(/ ?[^ ]*$/, '')) {
    if (isPossiblePhoneNumber(kept)) return value.length - number.length + kept.length;
  }
  // A mistyped number is still someone's, but two zeros alone do not show that it is one.
  return value.includes('+') && hasDigits(value, 8, 16);
}

function hasDigits(value: string, least: number, most: number): boolean {
  const digits = countDigits(value.replace(/[a-z].*/i, ''));
  return digits >= least && digits <= most;
}

function nationalLength(value: string): number | boolean {
  const kept = hasDigits(value, 9, 12) ? value : value.replace(/ \d+$/, '');
  return hasDigits(kept, 9, 12) && !/^\d\d([./-])\d\d\1\d{2,4}\b(?!\1)/.test(kept) && kept.length;
}

const phone = (name: string, score: number, at: RegExp, pattern: RegExp, accept?: Shape['accept']): Shape => ({
  name,
  type: 'PHONE_NUMBER',
  score,
  at,
  digits: 7,
  isDoubtful: score < 0.9,
  pattern,
  accept,
});

/** A country code leaves no doubt. */
export const INTERNATIONAL_PHONE = phone(
  'phone number with a country code',
  0.9,
  /^(?:[(+]|00\d{0,4})$/,
  sticky(
    'i',
  )`(?<![\d+])(?:\(?\+ ?|${START}00 ?)[1-9]\d{0,2}\)?(?:(?:[ .-]| - )?(?:\(\d{1,5}\)|\d)){6,14}${EXTENSION}(?!\d)`,
  (value) => !/^\+\d{1,3}\.\d{1,6}$/.test(value) && internationalLength(value),
);

export const PHONE_SHAPES: Shape[] = [
  phone(
    'North American phone number',
    0.8,
    /^(?:[(1]|\d{3,4})$/,
    sticky(
      'i',
    )`${START}(?<!:)(?:(?:00)?1[ .-]?)?(?:\(\d{3}\)[ .-]{0,2}|\d{3}[ ./-]{1,3})\d{3}(?:[ .\n-]{1,3})?\d{4}${EXTENSION}(?![a-z\d]|[.-]\d)`,
  ),
  {
    ...phone(
      'phone number in letters',
      0.7,
      /^(?:1|8\d0)$/,
      sticky()`${START}(?:1[ -])?8(\d)\1-(?=[\d-]{0,6}[A-Z])[A-Z\d-]{6,9}[A-Z\d]\b`,
    ),
    digits: 3,
  },
  phone(
    'phone number with an area code in brackets',
    0.7,
    /^[(8]$/,
    sticky()`(?:8 ?)?\(\d{2,5}\)[ .-]?\d{2,8}(?:[ .-]\d{2,5}){0,3}${END}`,
    (value) => hasDigits(value, 8, 12) && !/^\((?:19|20)\d\d\)/.test(value),
  ),
  phone(
    'phone number after the 0 that most countries dial first',
    0.7,
    /^0[1-9]\d{0,4}$/,
    sticky()`${START}(?<!\d:)\d+(?:[ ./-]| [/-] (?!\d{4}-\d\d-\d\d\b))\d{2,8}(?:[ .-]\d{2,5}){0,3}${END}(?!:\d)`,
    nationalLength,
  ),
  phone(
    'phone number in even groups',
    0.4,
    /^\d{2,5}$/,
    sticky()`${START}(?<![$€£] ?|\d )(?:\d{2,3}([ .-])\d{2,3}\1\d\d\1\d\d|[5-9]\d\d([ -])\d{3}\2\d{3}|
      \d{2,3}([ -])\d{3,4}\3\d{4}|[6-9]\d{4}[ -]\d{5})${END}(?! \d|,\d\d)`,
    (value) => !value.endsWith('000'),
  ),
  // Unlike a range such as 500-1000.
  phone(
    'local phone number',
    0.4,
    /^[2-9]\d\d$/,
    sticky()`${START}(?<![A-Za-z]-)\d{3}-\d{4}${END}`,
    (value) => !/^\d\d[05]-\d{3}0$/.test(value),
  ),
  phone('phone number in one piece', 0.4, /^\d{10,11}$/, sticky()`${START}(?<![$€£=_])\d+${END}`, (value) =>
    BARE_NUMBER_COUNTRIES.some(
      ([shape, countries]) => shape.test(value) && countries.some((country) => isValidPhoneNumber(value, country)),
    ),
  ),
];

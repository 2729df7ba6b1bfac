import { isPossiblePhoneNumber, isValidPhoneNumber, type CountryCode } from 'libphonenumber-js/max';
import { countDigits } from '../text/tokens';
import { DIGITS, END, isQuantity, regex, START, type PatternRule } from './pattern-rule';

export const EXTENSION = String.raw`(?:,? ?(?:x|ext\.?|extension) ?\d{1,6})?`;
/** Where a run of digits with no label or grouping is tried as a number. */
const BARE_NUMBER_COUNTRIES: [RegExp, CountryCode[]][] = [
  [/^0/, ['GB', 'FR', 'AU', 'DE', 'JP']],
  [/^1\d{10}$/, ['US', 'CN']],
  [/^[2-9]\d{9}$/, ['US']],
  [/^[6-9]\d{9}$/, ['IN']],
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

const phone = (score: number, pattern: RegExp, accept?: (value: string) => boolean | number): PatternRule => ({
  type: 'PHONE_NUMBER',
  score,
  needs: DIGITS,
  pattern,
  accept: (value, after) => !isQuantity(value, after) && (accept?.(value) ?? true),
});

/** A country code leaves no doubt. */
export const INTERNATIONAL_PHONE_RULE = phone(
  0.9,
  regex(
    'gi',
  )`(?<![\d+])(?:\(?\+ ?|${START}00 ?)[1-9]\d{0,2}\)?(?:(?:[ .-]| - )?(?:\(\d{1,5}\)|\d)){6,14}${EXTENSION}(?!\d)`,
  (value) => !/^\+\d{1,3}\.\d{1,6}$/.test(value) && internationalLength(value),
);

export const PHONE_RULES: PatternRule[] = [
  // North America.
  phone(
    0.8,
    regex(
      'gi',
    )`${START}(?:(?:00)?1[ .-]?)?(?:\(\d{3}\)[ .-]{0,2}|\d{3}[ ./-]{1,3})\d{3}(?:[ .\n-]{1,3})?\d{4}${EXTENSION}(?![a-z\d]|[.-]\d)`,
  ),
  phone(0.7, regex('g')`${START}(?:1[ -])?8(?:00|33|44|55|66|77|88)-(?=[\d-]{0,6}[A-Z])[A-Z\d-]{6,9}[A-Z\d]\b`),
  // An area code in brackets, or after the 0 that most countries dial first.
  phone(
    0.7,
    regex('g')`\(\d{2,5}\)[ .-]?\d{2,8}(?:[ .-]\d{2,5}){0,3}${END}`,
    (value) => hasDigits(value, 8, 12) && !/^\((?:19|20)\d\d\)/.test(value),
  ),
  phone(0.7, regex('g')`${START}0[1-9]\d{0,4}(?:[ ./-]| [/-] )\d{2,8}(?:[ .-]\d{2,5}){0,3}${END}`, (value) => {
    const kept = hasDigits(value, 9, 12) ? value : value.replace(/ \d+$/, '');
    return hasDigits(kept, 9, 12) && !/^\d\d([./-])\d\d\1\d{2,4}\b(?!\1)/.test(kept) && kept.length;
  }),
  // Even groups, as in Spain, Scandinavia or India.
  phone(
    0.4,
    regex('g')`${START}(?<![$€£] ?|\d )(?:\d{2,3}([ .-])\d{2,3}\1\d\d\1\d\d|[5-9]\d\d([ -])\d{3}\2\d{3}|
      \d{2,3}([ -])\d{3,4}\3\d{4}|[6-9]\d{4}[ -]\d{5})${END}(?! \d)`,
    (value) => !/000$/.test(value),
  ),
  // A local number, unlike a range such as 500-1000.
  phone(0.4, regex('g')`${START}(?<![A-Za-z]-)[2-9]\d\d-\d{4}${END}`, (value) => !/^\d\d[05]-\d{3}0$/.test(value)),
  phone(0.4, regex('g')`${START}(?<![$€£=])\d{10,11}${END}`, (value) =>
    BARE_NUMBER_COUNTRIES.some(
      ([shape, countries]) => shape.test(value) && countries.some((country) => isValidPhoneNumber(value, country)),
    ),
  ),
];

// What the Safe Harbor method of 45 CFR 164.514(b)(2)(i)(B) and (C) lets stay of a value.
import type { Standing } from '../scanner-types';
import { normalize } from '../text/normalize';
import { wordSet } from '../text/characters';
import { partsOfDate } from './date-parts';

const OLDEST_AGE = 90;

/** ZIP areas of 20,000 people or fewer in the census of 2000, 2010 or 2020, and then those of offices and the forces. */
const SMALL_ZIP_AREAS =
  wordSet(`036 059 063 102 202 203 204 205 369 556 692 753 772 790 821 823 830 831 878 879 884 890 893
  005 055 090 091 092 093 094 095 096 097 098 099 192 311 332 340 375 399 459 509 569 649 733 842 885 889 901 938 942
  962 963 964 965 966`);

const SMALL_NUMBER = /one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen/.source;
const TENS_BELOW_NINETY = /(?:twen|thir|for|fif|six|seven|eigh)t(?:y|ies)/.source;
const AGE_IN_WORDS = new RegExp(String.raw`^(?:(?:${SMALL_NUMBER}|${TENS_BELOW_NINETY})\b[ -]?)+$`, 'i');

/** Gives nothing where no part of the value may stay. */
export function generalize(type: string, original: string, { isNumber, fhir }: Standing): string | undefined {
  const value = normalize(original).text;
  switch (type) {
    case 'DATE_TIME':
    case 'DATE_OF_BIRTH': {
      const year = yearOf(value);
      return year && fhir === 'instant' ? `${year}-01-01T00:00:00Z` : year;
    }
    case 'AGE': {
      const age = /\d+/.exec(value)?.[0];
      if (age ? Number(age) < OLDEST_AGE : AGE_IN_WORDS.test(value)) return original;
      if (age || /ninet|hundred/i.test(value)) return isNumber ? `${OLDEST_AGE}` : `${OLDEST_AGE}+`;
      return undefined;
    }
    case 'POSTAL_CODE': {
      const area = /^(\d{3})\d\d(?:[ -]?\d{4})?$/.exec(isNumber ? value.padStart(5, '0') : value)?.[1];
      return area && SMALL_ZIP_AREAS.has(area) ? '000' : area;
    }
    case 'LOCATION':
      return isNumber ? '0' : undefined;
    default:
      return undefined;
  }
}

/** A year that would show an age over 89 is told as the latest such year. */
function yearOf(value: string): string | undefined {
  const year =
    partsOfDate(value)?.find(({ role }) => role === 'year')?.number ?? /\b(?:1[89]|20)\d\d\b/.exec(value)?.[0];
  return year === undefined ? undefined : String(Math.max(Number(year), new Date().getUTCFullYear() - OLDEST_AGE));
}

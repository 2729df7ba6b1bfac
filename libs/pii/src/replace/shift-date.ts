import { ERAS, partsOfDate, type DatePart } from './date-parts';
import type { Dice } from './dice';
import { inCaseOf } from './scramble';

const DAY_MS = 86_400_000;
/** For a date that names none. It is a leap year, so that it has every day. */
const ANY_YEAR = 2024;
const A_MONDAY = Date.UTC(2024, 0, 1);
const MONTHS_AND_DAYS = /^\d\d?\/\d\d?(?:(?:, |,? and | to |-)\d\d?\/\d\d?)+$/;
const MAIL_DATE = /\d\d \w{3} \d{4} \d\d:/;
const SECONDS_SINCE_1970 = /^1\d{9}(?:\d{3})?$/;

/** One to four years back, and never whole weeks or nearly whole years, so that each part of a date changes. */
export function daysToShift(dice: Dice): number {
  const days = 365 * dice.between(1, 3) + dice.between(35, 330);
  return -(days % 7 === 0 ? days + 1 : days);
}

/** The date so many days on, written the same way, with its time and zone. Gives nothing for what is no date. */
export function shiftDate(value: string, days: number, isDayFirst?: boolean): string | undefined {
  if (SECONDS_SINCE_1970.test(value)) return String(Number(value) + (days * DAY_MS) / (value.length === 10 ? 1000 : 1));
  if (MONTHS_AND_DAYS.test(value))
    return value.replace(/\d+\/\d+/g, (each) => shiftDate(each, days, isDayFirst) ?? '1/1');
  const parts = partsOfDate(value, isDayFirst);
  if (!parts) return undefined;

  const numberOf = (role: DatePart['role']) => parts.find((part) => part.role === role)?.number;
  const hasDay = numberOf('day') !== undefined;
  // A date that names only a month or a year moves as its middle does.
  const shifted = (year = numberOf('year') ?? ANY_YEAR, day = numberOf('day') ?? 15) =>
    new Date(Date.UTC(year, (numberOf('month') ?? 7) - 1, day) + days * DAY_MS);
  const date = shifted();
  const era = ERAS.find(({ from }) => date.toISOString() >= from) ?? ERAS.at(-1)!;
  const isPadded = isPaddedWithZeros(value, parts);
  const padded = (number: number) => String(number).padStart(isPadded ? 2 : 1, '0');

  function written(part: DatePart): string {
    switch (part.role) {
      case 'era':
        return era.name;
      case 'year':
        if (numberOf('era')) return String(date.getUTCFullYear() - parseInt(era.from) + 1);
        return String(date.getUTCFullYear()).slice(-part.text.length);
      case 'lastYear':
        return String(shifted(part.number).getUTCFullYear()).slice(-part.text.length);
      case 'month':
        return part.languages ? nameLike(part, date, value, parts!) : padded(date.getUTCMonth() + 1);
      case 'day':
        return padded(date.getUTCDate());
      case 'lastDay': {
        const last = shifted(undefined, part.number);
        const month = parts!.find(({ role }) => role === 'month')!;
        const isInNextMonth = last.getUTCMonth() !== date.getUTCMonth() && month.start < part.start;
        return (isInNextMonth ? `${nameLike(month, last, value, parts!)} ` : '') + padded(last.getUTCDate());
      }
      case 'weekday': {
        const day = hasDay && numberOf('year') ? date : new Date(A_MONDAY + (part.number - 1 + days) * DAY_MS);
        return nameLike(part, day, value, parts!);
      }
    }
  }

  return withOrdinals(
    parts.reduceRight(
      (text, part) => text.slice(0, part.start) + written(part) + text.slice(part.start + part.text.length),
      value,
    ),
  );
}

function isPaddedWithZeros(value: string, parts: DatePart[]): boolean {
  const figures = parts.filter(({ role, languages }) => (role === 'day' || role === 'month') && !languages);
  if (figures.some(({ text }) => text.startsWith('0')) || MAIL_DATE.test(value)) return true;
  const isInWords =
    /[月월]/.test(value) ||
    parts.some(({ role, text }) => role === 'month' && /^\D/.test(text) && !isJoined(value, text));
  return !isInWords && figures.every(({ text }) => text.length === 2);
}

/** As in `04-May-24` and `04MAY2024`. */
const isJoined = (value: string, name: string) => /[\d/-]/.test(value.charAt(value.indexOf(name) - 1));

const ENGLISH_ORDINALS: Record<string, string> = { one: 'st', two: 'nd', few: 'rd', other: 'th' };
const ORDINAL_RULES = new Intl.PluralRules('en', { type: 'ordinal' });

const withOrdinals = (date: string): string =>
  date.replace(/(\d+)(st|nd|rd|th|er)\b/gi, (_, day: string, suffix: string) => {
    if (suffix.toLowerCase() === 'er') return day === '1' ? day + suffix : day;
    return day + inCaseOf(suffix, ENGLISH_ORDINALS[ORDINAL_RULES.select(Number(day))]!);
  });

/** The name of the date's month or weekday, in the language, length and case of the part. */
function nameLike(part: DatePart, date: Date, value: string, parts: DatePart[]): string {
  const kind = part.role === 'month' ? 'month' : 'weekday';
  const language = languageOf(part, value, parts);
  const hasDay = parts.some(({ role }) => role === 'day');
  const original = new Date(
    kind === 'month' ? Date.UTC(ANY_YEAR, part.number - 1) : A_MONDAY + (part.number - 1) * DAY_MS,
  );
  // `May` is both. Logs and mail put the short name before a time or after a short weekday.
  const isInShortForm =
    isJoined(value, part.text) || /^\w{3} +\d+ \d\d:|^\w{3},? \w+ \w+ /.test(value.replace(/^May \d+,/, ''));
  const isShort =
    part.text.length <= 4 &&
    (nameOf(original, language, kind, 'long', hasDay).length > part.text.length ||
      (part.text.length === 3 && isInShortForm));
  const name = nameOf(date, language, kind, isShort ? 'short' : 'long', hasDay);
  return inCaseOf(part.text, name.charAt(0).toUpperCase() + name.slice(1));
}

/** Many languages share a name such as `April`, and the rest of the date tells them apart. */
function languageOf({ languages = [], text }: DatePart, value: string, parts: DatePart[]): string {
  const shared = languages.filter((code) => parts.every((part) => part.languages?.includes(code) ?? true));
  const likely = /\d\. /.test(value)
    ? ['de']
    : / de /.test(value)
      ? ['es', 'pt']
      : /^\p{Ll}{4}|^mai$/u.test(text) && /^\d+ /.test(value)
        ? ['fr', 'it', 'nl']
        : [];
  return shared.find((code) => likely.includes(code)) ?? shared[0] ?? languages[0]!;
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** @param hasDay Polish and Russian inflect a month after its day. */
function nameOf(
  date: Date,
  language: string,
  kind: 'month' | 'weekday',
  width: 'long' | 'short',
  hasDay: boolean,
): string {
  const day = kind === 'month' && width === 'long' && hasDay ? 'numeric' : undefined;
  const key = `${language} ${kind} ${width} ${day}`;
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(language, { [kind]: width, day, timeZone: 'UTC' }));
  const { value } = formats
    .get(key)!
    .formatToParts(date)
    .find(({ type }) => type === kind)!;
  return value.replace(/\.$/, '');
}

// Says which characters of a date are its year, month and day, so that each can be rewritten where it stands.
import { LANGUAGES, listIn } from '../language/languages';

export interface DatePart {
  /** `lastDay` ends a range such as `March 3-5`, and `lastYear` one such as `2019-21`. */
  role: 'year' | 'lastYear' | 'month' | 'day' | 'lastDay' | 'weekday' | 'era';
  start: number;
  text: string;
  /** A year has four digits here, however it is written. */
  number: number;
  /** For a name: the languages that have it. */
  languages?: string[];
}

type Figure = Pick<DatePart, 'start' | 'text' | 'number'>;

/** Japan's eras with their first days, the latest first. */
export const ERAS = [
  { name: '令和', from: '2019-05-01' },
  { name: '平成', from: '1989-01-08' },
  { name: '昭和', from: '1926-12-25' },
  { name: '大正', from: '1912-07-30' },
  { name: '明治', from: '1868-01-25' },
];

const AM_PM = String.raw` ?[ap]\.?m\b\.?`;
const CLOCKS = [
  // 14:05, 2:05:09.123 pm
  String.raw`(?<!\d)(?:2[0-3]|[01]?\d):[0-5]\d(?::\d\d(?:[.,:]\d+)?)?(?:${AM_PM})?`,
  // 2 pm, 2.05 p.m.
  String.raw`(?<!\d)\d\d?(?:\.\d\d)?${AM_PM}`,
  // T140509, after 20200304
  String.raw`(?<=^\d{8})T?\d{4}(?:\d\d(?:\.\d+)?)?`,
];
const ZONES = ['Z', String.raw` ?[+-]\d\d(?::?\d\d)?(?![\d:])`, String.raw` (?:UTC|GMT|[A-Z]{1,2}[SDE]T)\b`];
const TIME_IN_UNITS = String.raw`\d\d? ?[時时点分秒]`;
const TIME = new RegExp(`(?:${CLOCKS.join('|')})(?:${ZONES.join('|')})?|${TIME_IN_UNITS}`, 'gi');
/** Words that may stand in a date and say nothing of it. */
const FILLER = /^(?:.{1,3}|года?|roku|[年月日号년월일元]+)$/iu;
const ROLE_OF_UNIT: Record<string, DatePart['role']> = {
  年: 'year',
  년: 'year',
  月: 'month',
  월: 'month',
  日: 'day',
  일: 'day',
  号: 'day',
};

const NAMES = new Map<string, Pick<DatePart, 'role' | 'number'> & { languages: string[] }>();
for (const role of ['month', 'weekday'] as const) {
  for (const [code, language] of LANGUAGES) {
    listIn(language, `${role}s`).forEach((forms, index) => {
      for (const form of forms.split(' ')) {
        if (!NAMES.has(form)) NAMES.set(form, { role, number: index + 1, languages: [] });
        NAMES.get(form)!.languages.push(code);
      }
    });
  }
}

/** Whether a date in figures puts its day before its month, if it can be read only one way. */
export function tellsDayFirst(value: string): boolean | undefined {
  const [, first, second] = /(?<![\d/.:-])(\d\d?) ?[/-] ?(\d\d?) ?[/-] ?\d\d/.exec(value)?.map(Number) ?? [];
  return first === undefined || first > 12 === second! > 12 ? undefined : first > 12;
}

/**
 * The parts of a date, in order. A time of day has none. Gives nothing for what is no date.
 * @param isDayFirst How to read a date such as `03/04/2020`.
 */
export function partsOfDate(value: string, isDayFirst = false): DatePart[] | undefined {
  const date = value.replace(TIME, (time) => ' '.repeat(time.length));
  const names: DatePart[] = [];
  for (const { 0: text, index: start } of date.matchAll(/\p{L}+(?:-feira)?/giu)) {
    const name = NAMES.get(text.toLowerCase());
    const era = ERAS.find((each) => text.startsWith(each.name));
    if (name) names.push({ ...name, start, text });
    else if (era) names.push({ role: 'era', start, text: era.name, number: parseInt(era.from) });
    else if (!FILLER.test(text)) return undefined;
  }
  const figures = [...date.matchAll(/\d+|元/g)].map(({ 0: text, index }) => figure(text, index));
  if (names.length + figures.length === 0) return date === value ? undefined : [];

  const month = names.find(({ role }) => role === 'month');
  const numbered = /[年月日년월일]/.test(date)
    ? byUnits(date, figures, names.find(({ role }) => role === 'era')?.number)
    : month
      ? besideMonth(date, figures, month)
      : inFigures(date, figures, isDayFirst || /\d\. ?\d/.test(date));
  if (!numbered?.every(isInRange)) return undefined;
  return [...names, ...numbered].sort((a, b) => a.start - b.start);
}

const figure = (text: string, start: number): Figure => ({ text, start, number: text === '元' ? 1 : Number(text) });

function asPart(role: DatePart['role'], each: Figure): DatePart {
  if (role !== 'year' || each.text.length > 2) return { ...each, role };
  // The latest such year that is not more than three ahead.
  const latest = new Date().getUTCFullYear() + 3;
  return { ...each, role, number: latest - ((latest - each.number) % 100) };
}

function isInRange({ role, number }: DatePart): boolean {
  if (role === 'year' || role === 'lastYear') return number >= 1000 && number <= 9999;
  return number >= 1 && number <= (role === 'month' ? 12 : 31);
}

function byUnits(date: string, figures: Figure[], eraYear?: number): DatePart[] | undefined {
  const parts: DatePart[] = [];
  for (const each of figures) {
    const role = ROLE_OF_UNIT[date.slice(each.start + each.text.length).trimStart()[0] ?? ''];
    if (!role) return undefined;
    parts.push(role === 'year' && eraYear ? { ...each, role, number: eraYear + each.number - 1 } : asPart(role, each));
  }
  return parts;
}

function besideMonth(date: string, figures: Figure[], month: DatePart): DatePart[] | undefined {
  const isYear = ({ text, start, number }: Figure) => text.length === 4 || number > 31 || date[start - 1] === "'";
  const [day, other, ...more] = figures.filter((each) => !isYear(each));
  const years = figures.filter(isYear).map((each) => asPart('year', each));
  if (more.length > 0 || years.length > 1) return undefined;
  if (!day) return years;
  if (!other) return [...years, asPart('day', day)];
  const isRange =
    years.length > 0 ||
    (day.start > month.start &&
      /^\W? /.test(date.slice(month.start + month.text.length)) &&
      date[other.start - 1] === '-');
  return [...years, asPart('day', day), asPart(isRange ? 'lastDay' : 'year', other)];
}

function inFigures(date: string, figures: Figure[], isDayFirst: boolean): DatePart[] | undefined {
  const [first, second] = figures;
  if (!first) return [];
  const isYear = ({ text }: Figure) => text.length === 4;
  if (!second && (isYear(first) || date[first.start - 1] === "'")) return [asPart('year', first)];
  if (second && figures.length === 2 && isYear(first) && (isYear(second) || second.number > 12)) {
    const century = isYear(second) ? 0 : first.number - (first.number % 100);
    return [asPart('year', first), { ...second, role: 'lastYear', number: century + second.number }];
  }
  // The likelier order comes first, and the first that gives a date wins.
  const [usual, other] = isDayFirst ? ['dm', 'md'] : ['md', 'dm'];
  const orders = second
    ? figures.length === 2
      ? [usual, other, 'my', 'ym']
      : [`${usual}y`, `${other}y`, 'ymd']
    : first.text.length === 8
      ? ['Ymd', `${usual}Y`, `${other}Y`]
      : [`${usual}y`, `${other}y`, 'ymd'];
  return orders
    .map((order) => inOrder(order, second ? figures : split(first, order)))
    .find((parts) => parts?.every(isInRange) && (second || parts.every(isRecent)));
}

const isRecent = ({ role, number }: DatePart) => role !== 'year' || (number >= 1800 && number < 2200);

function inOrder(order: string, figures: Figure[]): DatePart[] | undefined {
  if (figures.length !== order.length) return undefined;
  return figures.map((each, at) => asPart(order[at] === 'd' ? 'day' : order[at] === 'm' ? 'month' : 'year', each));
}

/** Cuts a date without separators into its figures. `Y` has four digits, and the others two. */
function split({ text, start }: Figure, order: string): Figure[] {
  let end = 0;
  const figures = [...order].map((letter) => {
    const from = end;
    return figure(text.slice(from, (end += letter === 'Y' ? 4 : 2)), start + from);
  });
  return end === text.length ? figures : [];
}

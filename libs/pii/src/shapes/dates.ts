import { LANGUAGES, listed, listIn, patternOf } from '../language/languages';
import { wordsOf } from '../text/characters';
import { anyOf, END, START, sticky, type Shape } from './shape';

const ENGLISH = LANGUAGES.get('en')!;
const formsOf = (entries: string[]) => entries.flatMap((entry) => entry.split(' '));
const namesOf = (entries: string[]) => entries.map((entry) => entry.split(' ')[0]!);
const capitalised = (word: string) => word[0]!.toUpperCase() + word.slice(1);

const ENGLISH_MONTH = anyOf(formsOf(listIn(ENGLISH, 'months')));
/** Without a year, a short form such as `out` or `set` is more likely a word. */
const PLAIN_MONTH = anyOf([...namesOf(listed('months')), ...formsOf(listIn(ENGLISH, 'months'))]);
const MONTH = anyOf(formsOf(listed('months')));
const WEEKDAY = anyOf(formsOf(listed('weekdays')));

const DAY = String.raw`(?:3[01]|[12]\d|0?[1-9])`;
const NTH_DAY = `${DAY}(?:st|nd|rd|th|er|º|°|-го)?`;
const MONTH_NUMBER = '(?:1[0-2]|0?[1-9])';
const YEAR = String.raw`(?:1[5-9]|20)\d\d`;
/** An earlier one is more likely a count, unless it ends a date in words or spans a life. */
const ANY_YEAR = String.raw`(?:1\d|20)\d\d`;
const MONTH_AND_DAY = `${MONTH_NUMBER}/${DAY}`;
const NUMBER_WORD = anyOf(
  'one two three four five six seven eight nine ten eleven twelve [a-z]{3,5}teen (?:twen|thir|for|fif|six|seven|eigh|nine)ty',
);
const MERIDIEM = String.raw` ?[ap](?:m|\.m\.)`;
const CLOCK = String.raw`(?:(?:2[0-3]|[01]?\d):[0-5]\d(?::[0-5]\d(?:[.,:]\d{1,9})?)?(?:${MERIDIEM})?|${MONTH_NUMBER}(?:\.[0-5]\d)?${MERIDIEM})`;
const TIME = String.raw`${CLOCK}(?:Z| ?[+-]\d\d:?00| [+-]\d\d[34][05]| (?:UTC|GMT|CES?T|[ECMP][SD]T))?`;

const YEAR_FIRST = String.raw`${YEAR}(?:-${MONTH_NUMBER}-|/${MONTH_NUMBER}/|\.${MONTH_NUMBER}\.|-${ENGLISH_MONTH}-)${DAY}`;
const IN_FIGURES = String.raw`${DAY}(?: ?/ ?${DAY} ?/ ?|-${DAY}-)(?:${YEAR}|\d\d)|${DAY}\. ?${DAY}\. ?${YEAR}|[0-3]\d\.[01]\d\.\d\d`;
const SPACELESS = String.raw`(?:${YEAR} ?[年년] ?)?${MONTH_NUMBER} ?[月월] ?${DAY} ?[日일号]|${YEAR} ?年 ?${MONTH_NUMBER} ?月`;
const DAY_FIRST = String.raw`${DAY} ${ENGLISH_MONTH} ?/ ?[a-zéû]{3,4} (?:${YEAR}|\d\d)|${NTH_DAY}(?:\.? | of | day of | de |[/-])?
  (?:${MONTH}\.?(?:,?\s| del? |[/-])?${ANY_YEAR}|${PLAIN_MONTH}(?:(?:[/-]| ?')?\d\d| \d\d(?![:.]\d| ?[ap]m))?)`;
const MONTH_FIRST = String.raw`${ENGLISH_MONTH}\.?(?: {1,2}|-)?(?:the )?${NTH_DAY}(?:-${DAY})?(?:(?: ?,\s?|[\s-])${ANY_YEAR}|,? '\d\d)?|
  ${PLAIN_MONTH}\.?(?:,? | of | de |-)${YEAR}`;

/** A date in figures or words, for patterns with the `i` flag. */
export const DATE = `(?:${YEAR_FIRST}|${IN_FIGURES}|${SPACELESS}|${DAY_FIRST}|${MONTH_FIRST}|${MONTH_NUMBER}/${YEAR}|${patternOf('date')})`;

const WITH_TIME = String.raw`(?:(?:T|,? | at |[:-](?=\d\d:))${TIME})?(?![a-zа-я\d]|[./:]\d)`;
const APART = String.raw`(?<![a-z\d]|\d[./]|(?:version |\bv))`;

const date = (name: string, score: number, at: RegExp, pattern: RegExp, more?: Partial<Shape>): Shape => ({
  name,
  type: 'DATE_TIME',
  score,
  at,
  pattern,
  ...more,
});

const age = (name: string, at: RegExp, pattern: RegExp): Shape => ({ name, type: 'AGE', score: 0.7, at, pattern });

const isNoVerb = (value: string) => !/^\d{1,2} (?:may|march|mar|dec)$|^(?:may|mar|dec) \d{1,2}$/.test(value);

export const DATE_SHAPES: Shape[] = [
  date(
    'date from its year',
    0.8,
    /^(?:1[5-9]|20)\d\d$/,
    sticky('i')`${APART}(?:${YEAR_FIRST}|${SPACELESS})${WITH_TIME}`,
  ),
  date(
    'date from its day',
    0.8,
    /^\d\d?(?:\p{L}{1,3}\d{0,4})?$/u,
    sticky('i')`${APART}(?:${IN_FIGURES}|${SPACELESS}|${DAY_FIRST}|${MONTH_NUMBER}/${YEAR})${WITH_TIME}`,
    { accept: isNoVerb },
  ),
  date(
    'date from its month',
    0.8,
    new RegExp(`^${PLAIN_MONTH}\\d*$`, 'i'),
    sticky('i')`(?:${MONTH_FIRST})${WITH_TIME}`,
    {
      accept: isNoVerb,
    },
  ),
  date('date from its weekday', 0.8, new RegExp(`^${WEEKDAY}$`, 'i'), sticky('i')`${WEEKDAY}\.?,? ${DATE}${WITH_TIME}`),
  date("a language's own date", 0.8, /^[\u2e80-\u9fff]/, sticky()`${patternOf('date')}`),
  date(
    'compact date with a time',
    0.8,
    /^(?:19|20)\d{6}(?:T\d{4,6}Z?)?$/,
    sticky()`${START}\d{4}(?:0[1-9]|1[0-2])[0-3]\d(?:T\d{4,6}Z?|[ T_-]${TIME})`,
  ),
  date('month and year in two digits', 0.4, /^\d\d?$/, sticky()`${START}${MONTH_NUMBER}/[6-9]\d${END}`, {
    isDoubtful: true,
  }),
  date('year after an apostrophe', 0.4, /^'$/, sticky()`(?<= )'\d\d(?!')${END}`),
  // `1:32` alone may be a ratio.
  date(
    'time',
    0.4,
    /^\d\d?(?:[ap]m)?$/i,
    sticky('i')`(?<![a-z\d]|\d[.:])(?!(?<!\bat )1:\d\d(?!:|${MERIDIEM}))${TIME}(?![a-z\d]|:\d)`,
  ),
  date(
    'year',
    0.4,
    /^(?:1\d|20)\d\d$/,
    sticky('i')`(?:(?<=\b${anyOf(`in since until from during of year early late mid circa before after by between spring
      summer autumn fall winter [bcd]\\.`)}[ -]|\()${YEAR}(?:(?: ?- ?| to | and )${YEAR}|-\d\d)?|
      (?<=\()${ANY_YEAR} ?- ?${ANY_YEAR}(?=\)))${END}`,
    { isDoubtful: true },
  ),
  date(
    'weekday',
    0.4,
    new RegExp(`^${anyOf(namesOf(listIn(ENGLISH, 'weekdays')).map(capitalised))}$`),
    sticky()`\w+\b(?! [A-Z][a-z])`,
  ),
  date(
    'month',
    0.4,
    new RegExp(`^${anyOf(namesOf(listIn(ENGLISH, 'months')).map(capitalised))}$`),
    sticky()`(?<=\b${anyOf('[Ii]n since until during last next this early late mid')}[ -])\w+\b(?! [A-Z][a-z])`,
  ),
  date(
    'holiday',
    0.4,
    new RegExp(`^${anyOf(listed('holidays').map((holiday) => wordsOf(holiday)[0]!))}$`, 'i'),
    sticky('i')`(?<=\b${anyOf('on since until born')} )${anyOf(listed('holidays'))}\b`,
  ),
  date(
    'month and day after a word such as `on`',
    0.4,
    /^\d\d?$/,
    sticky(
      'i',
    )`(?=\d+/)(?<=\b(?:${anyOf('on since until by from dated due admitted discharged d/c dos seen f/u placed inserted removed started stopped')}|${WEEKDAY})[:.,]? )
      ${MONTH_AND_DAY}(?:(?:, |,? and | to |-)${MONTH_AND_DAY}){0,9}${END}`,
    { isDoubtful: true, accept: (value) => !/^(?:1\/[234]|2\/3|3\/4)$/.test(value) },
  ),
  age(
    'age as the news gives it',
    /^\d\d?$/,
    sticky('u')`(?<=, )(?<=\p{Ll} \p{Lu}\p{Ll}{1,20}, )(?<value>[1-9]\d?), (?=\p{Ll})`,
  ),
  age(
    'age at an event',
    /^\d\d$/,
    sticky('i')`(?<=at )(?<=(?:died|passed away|diagnosed|retired) at )\d\d(?![\d:.]\d| ?[ap]\.?m)`,
  ),
  age("one's own age", /^[1-9]\d$/, sticky('i')`(?<=m )(?<=\bi(?:['’]| a)?m )\d\d(?= and\b| now\b|[,.!](?!\d)|$)`),
  age(
    'age in words',
    new RegExp(`^${NUMBER_WORD}$`, 'i'),
    sticky('i')`(?<value>\w+(?:[ -]${NUMBER_WORD})?)[ -](?:years?|months?)[ -](?:old|of age)`,
  ),
  age(
    'age as a decade or a birthday',
    /^\d{1,3}(?:s|st|nd|rd|th)$/,
    sticky('i')`(?=\d+.. birthday|\d0s(?<=in (?:his|her|their|my) (?:(?:early|mid|late)[ -])?...))\d+`,
  ),
  age(
    'age with the sex',
    /^\d\d[MF]?$/,
    sticky()`(?<![$€£.,])(?<value>\d\d)(?:/[MF]\b| ?[MF] ${anyOf('with w/ who present referred admitted here p/w s/p h/o c/o')})`,
  ),
  age(
    'age',
    /^\d{1,3}(?:yo[mf]?)?$/i,
    sticky(
      'i',
    )`${START}(?<value>\d{1,3}(?: years? \d\d? months?)?)[ -]?${anyOf(listed('ages').map((each) => each.replaceAll(' ', '[ -]')))}(?![a-z])`,
  ),
];

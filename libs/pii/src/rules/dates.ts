import { anyOf, DIGIT, END, isQuantity, regex, START, type PatternRule } from './pattern-rule';

export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

// The shared beginnings keep the compiled patterns small.
const MONTH =
  anyOf(`jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)?
  nov(?:ember)? dec(?:ember)?`);
/** The beginnings of the months in French, Spanish, German, Italian and Portuguese. */
const FOREIGN_MONTH = `${anyOf('jan ene gen f[eé][bv] m[aä][rigy] a[bpv]r ju[inl] giu lug a[ogu] se[pt] o[cktu]t nov d[eéi][cz]')}[a-zçû]{0,7}`;
const DAY = String.raw`(?:3[01]|[12]\d|0?[1-9])`;
const NTH_DAY = `${DAY}(?:st|nd|rd|th|er)?`;
const MONTH_NUMBER = '(?:1[0-2]|0?[1-9])';
const YEAR = String.raw`(?:1[5-9]|20)\d\d`;
/** An earlier one is more likely a count, unless it ends a date in words or spans a life. */
const ANY_YEAR = String.raw`(?:1\d|20)\d\d`;
const HAS_YEAR = new RegExp(ANY_YEAR);
const MONTH_AND_DAY = String.raw`${MONTH_NUMBER}/(?:${DAY}|\d\d)`;
const WEEKDAY = String.raw`(?:${anyOf('mon tues? wed(?:nes)? thu(?:rs?)? fri sat(?:ur)? sun')}(?:day)?\.?,? )?`;
const CLOCK = String.raw`(?:(?:2[0-3]|[01]?\d):[0-5]\d(?::[0-5]\d(?:[.,]\d{1,9})?)?(?: ?[ap](?:m|\.m\.))?|(?:1[0-2]|0?[1-9])(?:\.[0-5]\d)? ?[ap](?:m|\.m\.))`;
const TIME = String.raw`${CLOCK}(?:Z| ?[+-]\d\d:?00| [+-]\d\d[34][05]| (?:UTC|GMT|CES?T|[ECMP][SD]T))?`;

/** A date in figures or words, for patterns with the `i` flag. */
export const DATE = String.raw`(?:
  ${YEAR}(?:-${MONTH_NUMBER}-|/${MONTH_NUMBER}/|\.${MONTH_NUMBER}\.|-${MONTH}-| ?[年년] ?${MONTH_NUMBER} ?[月월] ?)${DAY}[日일]?|
  ${DAY}(?: ?/ ?${DAY} ?/ ?|-${DAY}-)(?:${YEAR}|\d\d)|${DAY}\. ?${DAY}\. ?${YEAR}|[0-3]\d\.[01]\d\.\d\d|
  ${DAY} ${MONTH} ?/ ?[a-zéû]{3,4} (?:${YEAR}|\d\d)|
  ${NTH_DAY}(?:\.? | of | day of |[/-])?${MONTH}(?:\.?(?:,?\s|[/-])?${ANY_YEAR}|(?:[/-]| ?')?\d\d| \d\d(?![:.]\d| ?[ap]m))?|
  ${MONTH}\.?[ -]?(?:the )?${NTH_DAY}(?:-${DAY})?(?:(?: ?,\s?|[\s-])${ANY_YEAR}|,? '\d\d)?|
  ${MONTH}\.?(?:,? | of |-)${YEAR}|${MONTH_NUMBER}/${YEAR})`;

export const FOREIGN_DATE = String.raw`${DAY}(?:er|\.| de)? ${FOREIGN_MONTH}(?: de)? ${YEAR}`;

const date = (score: number, needs: RegExp, pattern: RegExp, accept?: PatternRule['accept']): PatternRule => ({
  type: 'DATE_TIME',
  score,
  needs,
  pattern,
  accept,
});

const age = (pattern: RegExp): PatternRule => ({ type: 'AGE', score: 0.7, pattern });
const NUMBER_WORD = String.raw`(?:${anyOf('twenty thirty forty fifty sixty seventy eighty ninety')}(?:[ -][a-z]{3,5})?|${anyOf(
  'one two three four five six seven eight nine ten eleven twelve [a-z]{3,5}teen',
)})`;

export const DATE_RULES: PatternRule[] = [
  date(
    0.8,
    DIGIT,
    regex(
      'gi',
    )`(?<![a-z\d]|\d[./])${WEEKDAY}${DATE}(?:(?:T|,? | at |(?<=\d{4}):)${TIME})?(?![a-z\d]|[./:]\d)(?<!(?:version |\bv)[\d.]{8,10})`,
    // `may` and `march` are verbs too.
    (value) => !/^\d{1,2} (?:may|march|mar|dec)$|^(?:may|mar|dec) \d{1,2}$/.test(value),
  ),
  date(0.7, HAS_YEAR, regex('gi')`${START}${FOREIGN_DATE}${END}`),
  // A year in two digits: `6/91`, `'89`.
  date(0.4, /[/']\d/, regex('g')`${START}(?:${MONTH_NUMBER}/[6-9]\d|(?<= )'\d\d(?!'))${END}`),
  date(0.4, /\d(?::| ?[ap])/i, regex('gi')`(?<![a-z\d]|\d[.:])${TIME}(?![a-z\d]|:\d)`),
  date(
    0.4,
    /\d\/\d/,
    regex(
      'gi',
    )`\b${anyOf('on since until by from dated due admitted discharged d/c adm dos seen f/u mon(?:day)? tues?(?:day)? wed(?:nesday)? thu(?:rs?)?(?:day)? fri(?:day)? saturday sunday')}[:.,]? (?<value>${MONTH_AND_DAY}(?:(?:, |,? and | to |-)${MONTH_AND_DAY}){0,9})${END}`,
    (value, after) => !/^(?:1\/[234]|2\/3|3\/4)$/.test(value) && !isQuantity(value, after),
  ),
  date(
    0.4,
    HAS_YEAR,
    regex(
      'gi',
    )`${START}(?=[12])(?:(?<=\b${anyOf(`in since until from during of year early late mid circa before after by between spring
      summer autumn fall winter [bcd]\\.`)}[ -]|\()${YEAR}(?:(?: ?- ?| to | and )${YEAR}|-\d\d)?|
      (?<=\()${ANY_YEAR} ?- ?${ANY_YEAR}(?=\)))${END}`,
    (value, after) => !isQuantity(value, after),
  ),
  {
    type: 'DATE_TIME',
    score: 0.4,
    pattern: regex('g')`\b(?:${anyOf(WEEKDAYS.join(' '))}|
      (?=[A-S])(?<=\b${anyOf('[Ii]n since until during last next this early late mid')}[ -])${anyOf(MONTHS.join(' '))})\b(?! [A-Z][a-z])`,
  },
  {
    ...age(regex('gi')`\b(?<value>\d{1,3}|${NUMBER_WORD})[ -]?
      (?:(?:years?|yrs?\.?|months?|weeks?)[ -](?:old|of age)|y/?o[mf]?\b|y\.o\b|jahre alt)`),
    needs: /\bold|of age|\d ?-?(?:y|jahre)/i,
  },
  {
    ...age(regex(
      'gi',
    )`\b(?:${anyOf("i'?m she's he's")}|${anyOf('i she he who')} ${anyOf('am is was')}|turn(?:s|ed|ing)?) (?:now |only |just )?
      (?<value>\d{1,2})(?=[.,!?](?!\d)|$| ${anyOf('and but now today next last this when in on')}\b)`),
    needs: DIGIT,
  },
  {
    ...age(regex('gi')`\b(?:(?:died|passed away|diagnosed|retired) at (?=\d\d(?![\d:.]\d| ?[ap]\.?m))|
      in (?:his|her|their|my) (?:(?:early|mid|late)[ -])?(?=[1-9]0'?s)|(?=\d{1,3}(?:st|nd|rd|th) birthday))(?<value>\d{1,3})`),
    needs: /\d(?:'?s\b|.. birthday)|at \d\d/i,
  },
  // As clinicians do: `45M with`, `Age/Sex: 54/F`.
  {
    ...age(
      regex(
        'g',
      )`(?<![\w$€£.,])(?<value>\d\d)(?:/[MF]\b| ?[MF](?= (?:with|w/|who|present|referred|admitted|here|p/w|s/p|h/o|c/o)))`,
    ),
    needs: DIGIT,
  },
  // As the news gives it: `Maria Lopez, 34, said`.
  { ...age(regex('gu')`, (?<=\p{Ll} \p{Lu}\p{Ll}{1,20}, )(?<value>[1-9]\d?), (?=\p{Ll})`), needs: DIGIT },
];

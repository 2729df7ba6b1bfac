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
const HAS_YEAR = new RegExp(YEAR);
const WEEKDAY = String.raw`(?:${anyOf('mon tues? wed(?:nes)? thu(?:rs?)? fri sat(?:ur)? sun')}(?:day)?\.?,? )?`;
const CLOCK = String.raw`(?:(?:2[0-3]|[01]?\d):[0-5]\d(?::[0-5]\d(?:[.,]\d{1,9})?)?(?: ?[ap](?:m|\.m\.))?|(?:1[0-2]|0?[1-9])(?:\.[0-5]\d)? ?[ap](?:m|\.m\.))`;
const TIME = String.raw`${CLOCK}(?:Z| ?[+-]\d\d:?00| [+-]\d\d[34][05]| (?:UTC|GMT|CES?T|[ECMP][SD]T))?`;

/** A date in figures or words, for patterns with the `i` flag. */
export const DATE = String.raw`(?:
  ${YEAR}(?:-${MONTH_NUMBER}-|/${MONTH_NUMBER}/|\.${MONTH_NUMBER}\.|-${MONTH}-| ?[年년] ?${MONTH_NUMBER} ?[月월] ?)${DAY}[日일]?|
  ${DAY}(?: ?/ ?${DAY} ?/ ?|-${DAY}-)(?:${YEAR}|\d\d)|${DAY}\. ?${DAY}\. ?${YEAR}|[0-3]\d\.[01]\d\.\d\d|
  ${NTH_DAY}(?:\.? | of | day of |[/-])?${MONTH}(?:\.?(?:,?\s|[/-])?${YEAR}|(?:[/-]| ?')?\d\d| \d\d(?![:.]\d| ?[ap]m))?|
  ${MONTH}\.?[ -]?(?:the )?${NTH_DAY}(?:-${DAY})?(?:(?: ?,\s?|[\s-])${YEAR}|,? '\d\d)?|
  ${MONTH}\.?(?:,? | of |-)${YEAR}|${MONTH_NUMBER}/${YEAR})`;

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
  date(0.7, HAS_YEAR, regex('gi')`${START}${DAY}(?:er|\.| de)? ${FOREIGN_MONTH}(?: de)? ${YEAR}${END}`),
  // A year in two digits: `6/91`, `'89`.
  date(0.4, /[/']\d/, regex('g')`${START}(?:${MONTH_NUMBER}/[6-9]\d|(?<= )'\d\d(?!'))${END}`),
  date(0.4, /\d(?::| ?[ap])/i, regex('gi')`(?<![a-z\d]|\d[.:])${TIME}(?![a-z\d]|:\d)`),
  date(
    0.4,
    /\d\/\d/,
    regex(
      'gi',
    )`\b${anyOf('on since until by from dated due admitted discharged d/c adm dos seen f/u')}:? (?<value>${MONTH_NUMBER}/(?:${DAY}|\d\d))${END}`,
    (value, after) => !/^(?:1\/[234]|2\/3|3\/4)$/.test(value) && !isQuantity(value, after),
  ),
  date(
    0.4,
    HAS_YEAR,
    regex(
      'gi',
    )`${START}(?=[12])(?<=\b${anyOf('in since until from during of year early late mid circa before after by')}[ -]|\()
      ${YEAR}(?:(?: ?- ?| to )${YEAR})?${END}`,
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
    )`\b(?:${anyOf("i'm she's he's")}|${anyOf('i she he who')} ${anyOf('am is was')}|turn(?:s|ed|ing)?) (?:now |only |just )?
      (?<value>\d{1,2})(?=[.,!?](?!\d)|$| ${anyOf('and but now today next last this when in on')}\b)`),
    needs: DIGIT,
  },
  // As clinicians do: `45M with`, `Age/Sex: 54/F`.
  {
    ...age(regex('g')`(?<![\w$€£.,])(?<value>\d\d)(?:/[MF]\b| ?[MF](?= (?:with|w/|who|present|p/w|s/p|h/o)))`),
    needs: DIGIT,
  },
  // As the news gives it: `Maria Lopez, 34, said`.
  { ...age(regex('gu')`, (?<=\p{Ll} \p{Lu}\p{Ll}{1,20}, )(?<value>[1-9]\d?), (?=\p{Ll})`), needs: DIGIT },
];

import { countDigits } from '../text/tokens';
import { DATE, FOREIGN_DATE } from './dates';
import { regex } from './pattern-rule';
import { EXTENSION } from './phones';

/** What the value after a label looks like. */
export interface ValueShape {
  /** Sticky. */
  pattern: RegExp;
  accept?: (value: string, how: Introduction) => boolean;
  /** Free text is taken only from a field such as `Name: …`, never from a sentence. */
  needsField?: boolean;
  /** It is distinct enough to be found a few words after its label. */
  mayBeDistant?: boolean;
}

/** How a label leads to a value. */
export interface Introduction {
  isWeak: boolean;
  /** By a colon, an equals sign, a column or a key. */
  isField: boolean;
  /** By a field, or words such as `number` or `is`. */
  isMarked: boolean;
}

const PIECE = String.raw`[A-Za-z\d*]{1,64}(?:(?:[./_+-]|-\r?\n {0,20}(?=\d))[A-Za-z\d*]{1,64}){0,9}`;
/** Groups that follow a space belong to a code only if they are digits or capitals. */
const CODE = regex('y')`\d(?: \d){9,33}\b|(?:[A-Z]{1,4} (?=[A-Z]{0,3} ?\d))?(?=[A-Za-z*./_+-]{0,40}\d)${PIECE}
  (?:(?: | - )(?:[A-Z]{1,4} )?(?=[A-Z]{0,4}\d)(?:[A-Z\d]{1,12}(?:[.-][A-Z\d]{1,12}){0,4})(?![A-Za-z\d/:]| (?:years?|days?|times)\b)){0,8}
  (?: [A-Z](?![\w']| [a-z]{0,20}(?<=[AI] [a-z]+)))?`;
const NAME_WORD = String.raw`\p{L}[\p{L}\p{M}'.-]{0,39}`;
const IS_DATE = regex('i')`^${DATE}$`;
const IS_PLACEHOLDER =
  /^(?:null|none|nil|undefined|true|false|n\/?a|unknown|tbd|yes|no|string|required|optional|redacted|\*+|<.*>|\{\{.*|process\.env\..*|[a-z_.]+(?:\(\)?|\[))$/i;

/** `$OTHER`, `$db_pass`, `$(cat …)` or `%TOKEN%`, but not a password such as `$ecret123`. */
const IS_VARIABLE =
  /^(?:\$(?:[A-Z]+|[A-Za-z]+(?:_[A-Za-z\d]+)+|pass(?:word)?|pwd|secret|token|env:\w+|[({].*)|%[A-Z_]+%|(?:os\.environ|(?:os\.|System\.)?getenv|ENV)[[(.].*)$/;

export const isVariable = (value: string): boolean => IS_VARIABLE.test(value);

export const isPlaceholder = (value: string): boolean => IS_PLACEHOLDER.test(value) || isVariable(value);

const isAmount = (value: string) =>
  /^\d+\.\d{1,2}$|^\d+(?:st|nd|rd|th|s|px|[km]m?)$|^(?:19|20)\d\d(?:-\d{2,4})?$/.test(value);

function code(leastDigits: number, leastLength: number): ValueShape {
  return {
    pattern: CODE,
    mayBeDistant: true,
    accept: (value, { isWeak, isMarked, isField }) => {
      const length = value.replace(/[^A-Za-z\d]/g, '').length;
      if (isMarked && !isWeak && isField && length >= 3) return /\d/.test(value);
      if (length < (isMarked || !isWeak ? leastLength : Math.max(leastLength, 5))) return false;
      if (isWeak && (isAmount(value) || IS_DATE.test(value))) return false;
      // `COVID-19` and `24-hour` are words.
      if (!isField && /^[A-Za-z]{4,}-?\d{1,2}$|^[\d-]+-[a-z]{3,}/.test(value)) return false;
      return countDigits(value) >= (/[A-Za-z]/.test(value) ? 1 : leastDigits) && (isMarked || !isAmount(value));
    },
  };
}

const looksMade = (value: string) => /\d|[^\p{L}\s'-]|\p{Ll}\p{Lu}/u.test(value);
/** In quotes it may hold spaces. Outside them, a sentence's full stop or comma is not part of it. */
const CREDENTIAL = regex('y')`(?<=")[^"\n]{1,200}(?=")|(?<=')[^'\n]{1,200}(?=')|\d{3} \d{3}\b|
  [^\s"'<\x60](?:[^\s"'<\x60]|["'<](?=\w)){0,499}?(?=[.,]?(?:[\s\x60]|["'](?!\w)|<(?!\d)|$)|[;&]\w{1,30}[ =]|;(?:\s|$))`;

export const VALUE_SHAPES = {
  code: code(4, 4),
  national: code(4, 4),
  account: code(4, 4),
  number: code(5, 5),
  bic: { pattern: /[A-Z]{6}[A-Z\d]{2}(?:[A-Z\d]{3})?\b/y },
  pin: { pattern: /\d{3}[ -]?\d{3}\b|\d{3,8}\b/y },
  expiry: { pattern: /(?:0?[1-9]|1[0-2]) ?[/-] ?(?:20)?\d\d(?![\d/-])/y },
  age: { pattern: /(?:1[01]\d|\d\d?)(?![\w%/]|[.,:]\d)/y },
  coordinate: { pattern: /-?\d{1,3}\.\d{2,20}(?:, ?-?\d{1,3}\.\d{2,20})?/y },
  date: {
    pattern: regex(
      'iy',
    )`(?:${FOREIGN_DATE}|${DATE}|\d{8}|\d{6}|\d\d? \d\d? \d{4}|\d\d?[/.]\d\d?(?:[/.]\d\d)?|(?:1[5-9]|20)\d\d)(?![\d])`,
    mayBeDistant: true,
  },
  phone: {
    pattern: regex('iy')`(?:(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}(?![.-]\d)|
      \+?(?:\(\+?\d{1,5}\)|\d)(?:(?:[ ./-]| [/-] )?(?:\(\d{1,5}\)|\d)){3,15})${EXTENSION}(?!\d)`,
    accept: (value, { isWeak, isField }) =>
      countDigits(value) >= (isWeak ? 7 : isField ? 4 : 5) && !IS_DATE.test(value),
    mayBeDistant: true,
  },
  postcode: {
    pattern: /(?:\d{4} ?[A-Z]{2}|[A-Z\d]{2,4} ?\d[A-Z]{2}|[A-Z]\d[A-Z\d] ?[A-Z\d]{3,4}|\d{2,5}[ -]\d{2,4}|\d{3,9})\b/y,
  },
  username: {
    pattern: /[\p{L}\d_@][\p{L}\d_.\\@#-]{0,62}[\p{L}\d_]/uy,
    accept: (value, { isWeak, isField, isMarked }) =>
      (isField && !isWeak) || (isMarked || !isWeak ? looksMade(value) : /^[a-z]{3,}(?:\d+|_[a-z]+)$/.test(value)),
  },
  password: {
    pattern: CREDENTIAL,
    accept: (value, { isWeak, isField, isMarked }) =>
      value.length > 2 &&
      (isField
        ? !isWeak || looksMade(value)
        : (isMarked || !isWeak) && value.length > 3 && /\d|[^\p{L}'!?():;-]|\p{Ll}\p{Lu}/u.test(value)),
  },
  secret: {
    pattern: CREDENTIAL,
    accept: (value, { isWeak, isField }) =>
      isField && !isWeak ? value.length > 3 : value.length > 7 && /\d/.test(value) && !value.includes(' '),
  },
  name: {
    pattern: regex('uy')`${NAME_WORD}(?:(?:,? | & )${NAME_WORD}){0,5}`,
    needsField: true,
  },
  address: {
    pattern: /[\p{L}\d#](?:[^\n\t"<>|;:= ]| (?! )){2,120}(?<![\s,.])/uy,
    needsField: true,
    accept: (value, { isWeak }) =>
      !/@|^0x/.test(value) && /\p{L}/u.test(value) && (!isWeak || (/\d/.test(value) && value.includes(' '))),
  },
} satisfies Record<string, ValueShape>;

export type ValueKind = keyof typeof VALUE_SHAPES;

import type { Label, ValueKind } from '../language/cues';
import { listed } from '../language/languages';
import { TAGGER } from '../model/tagger';
import { DATE } from '../shapes/dates';
import { EXTENSION } from '../shapes/phones';
import { anyOf, sticky } from '../shapes/shape';
import { isUuid } from '../shapes/uuids';
import { countDigits, SPACELESS } from '../text/characters';
import { isPlaceholder } from './placeholders';

/** How a label leads to a value. */
export interface Introduction {
  isWeak: boolean;
  /** By a colon, an equals sign, a column or a key. */
  isField: boolean;
  /** By a field, or words such as `number` or `is`. */
  isMarked: boolean;
}

/** What the value after a label looks like. */
interface ValueShape {
  pattern: RegExp;
  accept?: (value: string, how: Introduction) => boolean;
  /** It is distinct enough to be found a few words after its label, and in a list. */
  isDistinct?: boolean;
}

const PIECE = String.raw`[A-Za-z\d*]{1,64}(?:(?:[./_+-]|-\r?\n {0,20}(?=\d))[A-Za-z\d*]{1,64}){0,9}`;
/** Groups that follow a space belong to a code only if they are digits or capitals. */
const CODE = sticky()`\d(?: \d){9,33}\b|(?:(?:[A-Z]{1,4} ){1,2}(?=[A-Z]{0,3} ?\d))?(?=[A-Za-z*./_+-]{0,40}\d)${PIECE}
  (?:(?: | - )(?:[A-Z]{1,4} )?(?=[A-Z]{0,4}\d)(?:[A-Z\d]{1,12}(?:[.-][A-Z\d]{1,12}){0,4})(?![A-Za-z\d/:%€]|[.,]\d| ${anyOf(listed('units'))}\b| ?[€%])){0,8}
  (?: [A-Z](?![\w']| [a-z]{0,20}(?<=[AI] [a-z]+)))?`;
const IS_DATE = new RegExp(sticky()`^${DATE}$`.source, 'i');
const isDate = (value: string) => IS_DATE.test(value);

const isAmount = (value: string) =>
  /^\d+\.\d{1,2}$|^\d+(?:st|nd|rd|th|s|px|[km]m?)$|^(?:19|20)\d\d(?:-\d{2,4})?$/.test(value);

function code(least: number): ValueShape {
  return {
    pattern: CODE,
    isDistinct: true,
    accept: (value, { isWeak, isMarked, isField }) => {
      const length = value.replace(/[^A-Za-z\d]/g, '').length;
      if (isField && !isWeak && length >= 3) return true;
      if (length < (isWeak ? least + Number(!isMarked) : 4)) return false;
      if (isWeak && (isAmount(value) || isDate(value) || isUuid(value) || /^0x|[a-z]{3}_/.test(value))) return false;
      // `COVID-19`, `HTTP/1.1` and `24-hour` are words.
      if (!isField && /^[A-Za-z]{4,}(?:-?\d{1,2}|\/\d\.\d)$|^[\d-]+-[a-z]{3,}/.test(value)) return false;
      return countDigits(value) >= (/[A-Za-z]/.test(value) ? 2 : least) && (isMarked || !isAmount(value));
    },
  };
}

const looksMade = (value: string) => /\d|[^\p{L}\s'!?():;-]|\p{Ll}\p{Lu}/u.test(value);
/** What shows a quote to be a character of a password. */
const GOES_ON = String.raw`[!#$%&*@^]?\w`;
/** In quotes it may hold spaces. Outside them, a sentence's full stop or comma is not part of it. */
const CREDENTIAL = sticky()`(?<=")[^"\n]{1,200}(?=")|(?<=')[^'\n]{1,200}(?=')|\d{3} \d{3}\b|
  [^\s"'<\x60${SPACELESS}](?:[^\s"'<\x60]|<(?=\w)|["'](?=${GOES_ON})){0,499}?
  (?=[.,]?(?:[\s\x60]|["'](?!${GOES_ON})|<(?!\d)|$)|,?[${SPACELESS}]|[;&]\w{1,30}(?: \w+){0,2}=|;(?:["\s]|$))`;

const NAME_WORD = String.raw`\p{L}[\p{L}\p{M}'.・-]{0,39}`;
/** Free text is taken only from a field with a sure label. The model finds the rest. */
const NAME: ValueShape = {
  pattern: sticky('u')`${NAME_WORD}(?:(?:,? | & )${NAME_WORD}){0,5}`,
  accept: (_, { isField, isWeak }) => isField && !isWeak,
};

export const VALUE_SHAPES: Record<ValueKind, ValueShape> = {
  person: NAME,
  organization: NAME,
  place: NAME,
  address: {
    pattern: /[\p{L}\d#](?:[^\n\t"<>|;:= 。']|'(?=\p{L})| (?! )){2,120}(?<![\s,.'])/uy,
    accept: (value, { isWeak, isField }) =>
      isField && !/@|^0x/.test(value) && /\p{L}/u.test(value) && (!isWeak || /^\d+,? \p{Lu}/u.test(value)),
  },
  code: code(4),
  card: code(4),
  account: code(4),
  number: code(5),
  bic: { pattern: /[A-Z]{6}[A-Z\d]{2}(?:[A-Z\d]{3})?\b/y },
  pin: {
    pattern: /\d{3}[ -]?\d{3}\b|\d{3,8}[A-Z]?\b(?![.,]\d)/y,
    accept: (_, { isWeak, isMarked }) => isMarked || !isWeak,
    isDistinct: true,
  },
  expiry: { pattern: /(?:0?[1-9]|1[0-2]) ?[/-] ?(?:20)?\d\d(?![\d/-])/y },
  age: { pattern: /(?:1[01]\d|\d\d?)(?: years? \d\d? months?)?(?![\w%/]|[.,:]\d)/iy },
  coordinate: { pattern: /-?\d{1,3}\.\d{2,20}(?:, ?-?\d{1,3}\.\d{2,20})?/y },
  date: {
    pattern: sticky('i')`(?:${DATE}|\d{8}|\d{6}|\d\d? \d\d? \d{4}|\d\d?[/.]\d\d?(?:[/.]\d\d)?|(?:1[5-9]|20)\d\d)(?!\d)`,
    isDistinct: true,
  },
  phone: {
    pattern: sticky('i')`(?:(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}(?![.-]\d)|
      \+?(?:\(\+?\d{1,5}\)|\d)(?:(?:[ ./-]| [/-] )?(?:\(\d{1,5}\)|\d)){3,15})${EXTENSION}(?!\d)`,
    accept: (value, { isWeak, isField }) => countDigits(value) >= (isWeak ? 7 : isField ? 4 : 5) && !isDate(value),
    isDistinct: true,
  },
  postcode: {
    pattern: /(?:\d{4} ?[A-Z]{2}|[A-Z\d]{2,4} ?\d[A-Z]{2}|[A-Z]\d[A-Z\d] ?[A-Z\d]{3,4}|\d{2,5}[ -]\d{2,4}|\d{4,9})\b/y,
  },
  username: {
    pattern: sticky(
      'u',
    )`(?![${SPACELESS}])[\p{L}\d_@](?:(?![${SPACELESS}])[\p{L}\d_.\\@#-]){0,62}(?![${SPACELESS}])[\p{L}\d_]`,
    accept: (value, { isWeak, isField, isMarked }) => {
      if (/^\d{1,4}$/.test(value)) return false;
      if (isField) return !isWeak || looksMade(value) || !TAGGER.isOrdinary(value);
      return isMarked || !isWeak ? /\d|[._]/.test(value) : /^[a-z]{3,}(?:\d+|_[a-z]+)$/.test(value);
    },
  },
  password: {
    pattern: CREDENTIAL,
    accept: (value, { isWeak, isField, isMarked }) => {
      if (isField) return value.length > 2 && (!isWeak || looksMade(value) || !TAGGER.isOrdinary(value));
      return (isMarked || !isWeak) && value.length > 3 && /\d/.test(value) && !/^\(|^\d+[.,:]\d+$/.test(value);
    },
  },
  secret: {
    pattern: CREDENTIAL,
    accept: (value, { isWeak, isField }) =>
      isField && !isWeak ? value.length > 3 : value.length > 7 && /\d/.test(value) && !/[ {]/.test(value),
  },
};

export const scoreAfter = ({ isWeak }: { isWeak: boolean }): number => (isWeak ? 0.65 : 0.9);

/** The value that begins at `start`, if it is of the kind that the label announces. */
export function valueAt(text: string, start: number, label: Label, how: Introduction): string | undefined {
  const { pattern, accept } = VALUE_SHAPES[label.kind];
  pattern.lastIndex = start;
  // A bracket that the value did not open is the sentence's.
  const value = pattern.exec(text)?.[0].replace(/^([^(]*\w)\)+$/, '$1');
  return value && !isPlaceholder(value) && accept?.(value, how) !== false ? value : undefined;
}

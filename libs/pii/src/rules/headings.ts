import type { Finding } from '../scanner-types';
import { countDigits, wordSet, wordsOf } from '../text/tokens';
import { nameIn } from './field-names';
import { listFrom, valueAt } from './labelled';
import { isAboutThing, LABEL_INDEX, scoreAfter, type Label } from './labels';
import { isPlaceholder } from './values';

/** Words that may follow a label in a heading without changing what it means. */
const QUALIFIERS =
  wordSet(`number no num nr id code value text line first last given family middle full home work mobile
  office primary secondary current previous old new optional required digits four hash list if any s n ss ns long int`);
const DATE_PARTS = wordSet('year month day date');

/** Only the end of a longer heading is read. */
export const MAX_HEADING = 100;
const PART_OF_NAME: Label = { type: 'PERSON', kind: 'name', isWeak: true };

const PEOPLE =
  '(?:people|(?:person|name|employee|user|patient|customer|client|member|contact|author|student|owner)s?|staff)';
const PART = '(?:first|last|middle|given|family)';
const IS_PART = new RegExp(`^${PART}$`, 'i');
const ACCOUNT = '(?:^|(?:user|account|auth|credential|admin|db|database|smtp|ftp|proxy)s?[ ._-])';
/** An outcome, a count, a time or a path. */
const NO_CREDENTIAL =
  /^(?:pass(?:ed)?|fail(?:ed|ure)?|ok|success|enabled|disabled|.{1,2}|\d{3}|\d+[/.:%-].*|\/.*|\w+:[/\\].*)$/i;
/** Words that have other uses in a sentence, but hardly as all of a heading. */
const WHOLE_HEADINGS: [RegExp, Label][] = [
  [new RegExp(`(?:^| )${PEOPLE}[ ._-]${PART}$`, 'i'), { ...PART_OF_NAME, isWeak: false, unless: /\d/ }],
  [
    new RegExp(`${ACCOUNT}(?:pass|pwd|pw)$`, 'i'),
    { type: 'PASSWORD', kind: 'password', isWeak: false, unless: NO_CREDENTIAL },
  ],
  [new RegExp(`${ACCOUNT}login$`, 'i'), { type: 'USERNAME', kind: 'username', isWeak: false, unless: NO_CREDENTIAL }],
];

/** The label that a column heading or key ends with, as in `billingPhone`, `SSN (last 4)` or `Name of applicant`. */
export function labelOfHeading(heading: string): Label | undefined {
  const text = heading.slice(-MAX_HEADING).replace(/(\p{Ll})(\p{Lu})|(\p{L})(\d)/gu, '$1$3 $2$4');
  const whole = WHOLE_HEADINGS.find(([pattern]) => pattern.test(text));
  if (whole) return whole[1];
  const fitting = LABEL_INDEX.find(text).filter(({ start, end, value }) => {
    const rest = wordsOf(
      text
        .slice(end)
        .replace(/\(.*| (?:of|for) .*/i, '')
        .toLowerCase(),
    );
    if (value.isWeak && isAboutThing(text.slice(0, start), value)) return false;
    if (value.kind === 'name' && rest.some((word) => /^(?:id|no|num|number|code)$/.test(word))) return false;
    return rest.every(
      (word) => QUALIFIERS.has(word) || (value.kind === 'date' && DATE_PARTS.has(word)) || /^\d$/.test(word),
    );
  });
  const label = (fitting.findLast(({ value }) => !value.isWeak) ?? fitting[0])?.value;
  return label ?? (/(?:^| )(?:first|last|given)$/i.test(text) ? PART_OF_NAME : undefined);
}

/** The label of a cell that may as well be data. `Kansas City` and `Wall Street` only end in one. */
export function labelOfCell(text: string): Label | undefined {
  const label = text.length <= MAX_HEADING && !/\d{3}/.test(text) ? labelOfHeading(text) : undefined;
  if (!label || !['LOCATION', 'ORGANIZATION', 'STREET_ADDRESS'].includes(label.type)) return label;
  return LABEL_INDEX.find(text)[0]?.start === 0 || /address$/i.test(text) ? label : undefined;
}

/** Side by side, the headings or keys `first` and `last` are a person's names. */
export function withNameParts(headings: readonly string[]): string[] {
  const has = (part: RegExp) => headings.some((heading) => part.test(heading.trim()));
  const isName = has(/^(?:first|given)$/i) && has(/^(?:last|family)$/i);
  return headings.map((heading) => (isName && IS_PART.test(heading.trim()) ? `person ${heading.trim()}` : heading));
}

/** Whether a heading is one such as `product name`, whose values only look personal. */
export function headsThings(heading: string): boolean {
  const owner = /^(.*)name$/is.exec(heading.slice(-40))?.[1];
  return !!owner && isAboutThing(owner, { kind: 'name' });
}

/** Finds the value or the list that fills a cell, given its heading's label. */
export function findInCell(text: string, start: number, end: number, label: Label): Finding[] {
  const cell = text.slice(start, end);
  const first = firstInCell(cell, label.unless?.test(cell.trim()) ? { ...label, isWeak: true } : label);
  if (!first) return [];
  return listFrom(cell, first, label).map((each) => ({
    type: each.type,
    start: start + each.start,
    end: start + each.end,
    score: each.score,
  }));
}

function firstInCell(cell: string, label: Label): Finding | undefined {
  const value = cell.trim();
  const offset = cell.indexOf(value);
  if (!value || isPlaceholder(value)) return undefined;
  const whole = { type: label.type, start: offset, end: offset + value.length, score: scoreAfter(label) };
  if (label.kind === 'name') {
    return value.length <= 100 && value.split(' ').length <= 6 && !/[@\n:/_]|^\d+$/.test(value)
      ? nameIn(value, offset, label)
      : undefined;
  }
  if (!label.isWeak && ['password', 'secret', 'username'].includes(label.kind)) return whole;
  // The day or month of a date that is kept in parts.
  if (label.kind === 'date' && /^(?:0?[1-9]|[12]\d|3[01])$/.test(value)) return whole;
  const found = valueAt(value, 0, label, { isWeak: label.isWeak, isField: true, isMarked: true });
  if (found)
    return {
      type: found.type,
      start: offset,
      end: label.kind === 'address' && value.length < 200 ? whole.end : offset + found.end,
      score: found.score,
    };
  // Whatever its format, a short value with digits under a sure heading is what the heading says.
  return !label.isWeak && value.length <= 40 && countDigits(value) >= 3 ? whole : undefined;
}

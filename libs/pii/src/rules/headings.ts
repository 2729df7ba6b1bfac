import type { Finding } from '../scanner-types';
import { countDigits, wordSet, wordsOf } from '../text/tokens';
import { nameIn } from './field-names';
import { valueAt } from './labelled';
import { isAboutThing, LABEL_INDEX, scoreAfter, type Label } from './labels';
import { isPlaceholder } from './values';

/** Words that may follow a label in a heading without changing what it means. */
const QUALIFIERS =
  wordSet(`number no num nr id code value text line first last given family middle full home work mobile
  office primary secondary current previous old new optional required digits four hash list if any`);

/** Only the end of a longer heading is read. */
export const MAX_HEADING = 100;
const PART_OF_NAME: Label = { type: 'PERSON', kind: 'name', isWeak: true };

/** The label that a column heading or key ends with, as in `billingPhone`, `SSN (last 4)` or `Name of applicant`. */
export function labelOfHeading(heading: string): Label | undefined {
  const text = heading.slice(-MAX_HEADING).replace(/(\p{Ll})(\p{Lu})|(\p{L})(\d)/gu, '$1$3 $2$4');
  const fitting = LABEL_INDEX.find(text).filter(({ start, end, value }) => {
    const rest = wordsOf(
      text
        .slice(end)
        .replace(/\(.*| (?:of|for) .*/i, '')
        .toLowerCase(),
    );
    if (value.isWeak && isAboutThing(text.slice(0, start), value)) return false;
    if (value.kind === 'name' && rest.some((word) => /^(?:id|no|num|number|code)$/.test(word))) return false;
    return rest.every((word) => QUALIFIERS.has(word) || /^\d$/.test(word));
  });
  const label = (fitting.findLast(({ value }) => !value.isWeak) ?? fitting[0])?.value;
  return label ?? (/(?:^| )(?:first|last|given)$/i.test(text) ? PART_OF_NAME : undefined);
}

/** Whether a heading is one such as `product name`, whose values only look personal. */
export function headsThings(heading: string): boolean {
  const owner = /^(.*)name$/is.exec(heading.slice(-40))?.[1];
  return !!owner && isAboutThing(owner, { kind: 'name' });
}

/** Finds the value that fills a cell, given its heading's label. */
export function findInCell(text: string, start: number, end: number, label: Label): Finding | undefined {
  const cell = text.slice(start, end);
  const value = cell.trim();
  const offset = start + cell.indexOf(value);
  if (!value || isPlaceholder(value)) return undefined;
  const whole = { type: label.type, start: offset, end: offset + value.length, score: scoreAfter(label) };
  if (label.kind === 'name') {
    return value.length <= 100 && value.split(' ').length <= 6 && !/[@\n:/_]|^\d+$/.test(value)
      ? nameIn(value, offset, label)
      : undefined;
  }
  if (!label.isWeak && ['password', 'secret', 'username'].includes(label.kind)) return whole;
  const found = valueAt(value, 0, label, { isWeak: label.isWeak, isField: true, isMarked: true });
  if (found)
    return {
      ...found,
      start: offset,
      end: label.kind === 'address' && value.length < 200 ? whole.end : offset + found.end,
    };
  // Whatever its format, a short value with digits under a sure heading is what the heading says.
  return !label.isWeak && value.length <= 40 && countDigits(value) >= 3 ? whole : undefined;
}

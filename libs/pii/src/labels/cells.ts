import type { Label } from '../language/cues';
import type { Finding, Span } from '../scanner-types';
import { countDigits } from '../text/characters';
import { isPlaceholder } from './placeholders';
import { scoreAfter, valueAt } from './values';

const LIST_SEPARATOR = /\s*(?:[,;/&]|and |\n)\s*/y;

/** The value or the list that fills a cell, given its heading's label. The model judges names under a weak one. */
export function findInCell(cell: string, label: Label): Finding[] {
  const value = cell.trim();
  if (!value || isPlaceholder(value)) return [];
  const offset = cell.indexOf(value);
  return spansIn(value, label).map(({ start, end }) => ({
    type: label.type,
    start: offset + start,
    end: offset + end,
    score: scoreAfter(label),
    reason: 'heading',
  }));
}

function spansIn(value: string, label: Label): Span[] {
  const whole = [{ start: 0, end: value.length }];
  const { kind, isWeak } = label;
  if (kind === 'person' || kind === 'organization' || kind === 'place') {
    const isName =
      !isWeak && value.length <= 100 && value.split(' ').length <= 6 && !/[@\n:/_]/.test(value) && /\p{L}/u.test(value);
    const title = kind === 'person' ? (/^(?:Mrs?|Ms|Mx|Dr|Prof)\.? /i.exec(value)?.[0].length ?? 0) : 0;
    return isName ? [{ start: title, end: value.length }] : [];
  }
  if (!isWeak && ['password', 'secret', 'username'].includes(kind)) return whole;
  // The day or month of a date that is kept in parts.
  if (kind === 'date' && /^(?:0?[1-9]|[12]\d|3[01])$/.test(value)) return whole;
  // `Encounter/77120` refers to a record by its type and its id.
  const type = kind === 'code' ? (/^(?:[A-Z][a-z]+){1,4}\/(?=[\w.-]+$)/.exec(value)?.[0].length ?? 0) : 0;
  const list = listIn(value, label, type);
  if (list.length > 0) return kind === 'address' && value.length < 200 ? whole : list;
  // Whatever its format, a short value with digits under a sure heading is what the heading says.
  return !isWeak && value.length <= 40 && countDigits(value) >= 3 ? whole : [];
}

function listIn(text: string, label: Label, first: number): Span[] {
  const spans: Span[] = [];
  for (let start = first; ; start = LIST_SEPARATOR.lastIndex) {
    const value = valueAt(text, start, label, { isWeak: label.isWeak, isField: true, isMarked: true });
    if (!value) return spans;
    spans.push({ start, end: (LIST_SEPARATOR.lastIndex = start + value.length) });
    if (!LIST_SEPARATOR.test(text)) return spans;
  }
}

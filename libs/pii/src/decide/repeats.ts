import { headsThings } from '../labels/headings';
import { TAGGER } from '../model/tagger';
import type { Finding, Passage } from '../scanner-types';
import { partsOf, placed } from '../structure';
import type { Fields } from './fields';
import type { KnownValues } from './known-values';

/** The label that a value follows on its line, as in `amount=`. */
const FIELD = /([\p{L}_ -]{2,40})["']? ?[:=] ?["']?$/u;

/** Whether a value that was found elsewhere is that value here too, and not an amount, a colour or a heading. */
export function mayRepeatIn(
  { context, isHeading }: Omit<Passage, 'text'>,
  text: string,
  { start, end }: Finding,
): boolean {
  const value = text.slice(start, end);
  const before = text.slice(Math.max(0, start - 44), start);
  if (/^[\d.,]+$/.test(value)) {
    const isInAmount = /(?:\d[.,]|[$€£])$/.test(before) || /^\.\d\d?\b/.test(text.slice(end, end + 4));
    if (isInAmount && value.length < 7) return false;
  } else if (!/^\p{L}+$/u.test(value) || !TAGGER.isOrdinary(value)) return true;
  else if (isHeading) return false;
  return !headsThings(FIELD.exec(before)?.[1] ?? context);
}

/** Searches a passage for known values, with regard to its structure. */
export function repeatsIn(passage: Passage, known: KnownValues, fields?: Fields): Finding[] {
  const within = (part: Passage) =>
    fields?.isKept(part.field, part.text)
      ? []
      : known.find(part.text).filter((repeat) => mayRepeatIn(part, part.text, repeat));
  const parts = partsOf(passage);
  return parts ? parts.flatMap((part) => within(part).map((repeat) => placed(repeat, part))) : within(passage);
}

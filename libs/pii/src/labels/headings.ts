import { LRUCache } from 'lru-cache';
import type { Cue, Label } from '../language/cues';
import { normalize } from '../text/normalize';
import { cueOfHeading, splitIdentifier, tokenize } from '../text/tokens';
import { isImpersonal } from './impersonal';

/** Only the end of a longer heading is read. */
export const MAX_HEADING = 100;

/** A heading comes again with each cell under it. */
const headings = new LRUCache<string, { cue?: Cue }>({
  max: 5000,
  memoMethod: (heading) => ({ cue: cueOfHeading(splitIdentifier(normalize(heading).text)) }),
});

/** What a column heading or key says of its values. */
export const cueOf = (heading: string): Cue | undefined => headings.memo(heading.slice(-MAX_HEADING)).cue;

/** Whether a heading is one such as `amount` or `product name`, whose values at most look personal. */
export const headsThings = (heading: string | undefined): boolean => !!heading && isImpersonal(cueOf(heading));

/** The label of a cell that may as well be data. `Kansas City` and `Wall Street` only end in one. */
export function labelOfCell(text: string): Label | undefined {
  const label = text.length <= MAX_HEADING && !/\d{3}/.test(text) ? cueOf(text)?.label : undefined;
  if (!label || !['place', 'organization', 'address'].includes(label.kind)) return label;
  return tokenize(text)[0]?.cue?.label || /address$|_/i.test(text) ? label : undefined;
}

const PART_OF_NAME = /^(?:first|last|middle|given|family)$/i;

/** Side by side, the headings or keys `first` and `last` are a person's names. */
export function withNameParts(names: readonly string[]): string[] {
  const has = (part: RegExp) => names.some((name) => part.test(name.trim()));
  const isName = has(/^(?:first|given)$/i) && has(/^(?:last|family)$/i);
  return names.map((name) => (isName && PART_OF_NAME.test(name.trim()) ? `${name.trim()} name` : name));
}

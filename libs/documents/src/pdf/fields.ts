import { applyEdits, type Edit } from '../core/editable-text.js';
import { type Box, centreOf, contains } from '../core/geometry.js';
import type { Rereading } from '../format.js';
import { indexByHeight } from './blot-page.js';
import type { PageLayout } from './page-layout.js';
import type { Blot } from './page-text.js';
import type { PdfiumPage } from './pdfium.js';

/** A form field that is now part of the page. There it has lost its name, which may be all that gives it away. */
export interface FlatField {
  box: Box;
  value: string;
  contexts: string[];
}

/** Finds fields in the page's text. One that shows something other than its value, such as a formatted date, is `unmatched`. */
export function locateFields(
  page: PdfiumPage,
  { text, indexes, spots }: PageLayout,
  fields: readonly FlatField[],
): { rereadings: Rereading[]; unmatched: FlatField[] } {
  const shown = fields.map((field) => ({ field, box: field.box, letters: '', offsets: [] as number[] }));
  const near = indexByHeight(shown);
  for (let offset = 0; offset < text.length && fields.length > 0; offset++) {
    if (!spots[offset] || /\s/.test(text[offset]!)) continue;
    const centre = centreOf(page.box(indexes[offset]!));
    for (const each of near(centre)) {
      if (!contains(each.box, centre)) continue;
      each.letters += text[offset];
      each.offsets.push(offset);
    }
  }

  const rereadings: Rereading[] = [];
  const unmatched: FlatField[] = [];
  for (const { field, letters, offsets } of shown) {
    const wanted = field.value.replace(/\s/g, '');
    // The field is drawn last, over whatever the page has in its box.
    const at = letters.lastIndexOf(wanted);
    const [start = 0, last = -1] = at < 0 ? [] : [offsets[at], offsets[at + wanted.length - 1]];
    if (words(text.slice(start, last + 1)) !== words(field.value)) unmatched.push(field);
    else rereadings.push({ start, end: last + 1, contexts: field.contexts });
  }
  return { rereadings, unmatched };
}

/** The blot that hides the whole of a field, and shows its edited value instead. */
export function coverFor({ box, value }: FlatField, edits: readonly Edit[]): Blot {
  return { box, origins: [], direction: [1, 0], label: applyEdits(value, edits) };
}

function words(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

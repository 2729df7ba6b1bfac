import type { Edit } from '../core/editable-text.js';
import { type Box, centreOf, contains } from '../core/geometry.js';
import { indexByHeight } from './blot-page.js';
import type { PdfiumPage } from './pdfium.js';

/** A form field that is now part of the page, and what was found in its value. */
export interface EditedField {
  box: Box;
  value: string;
  edits: readonly Edit[];
}

/**
 * Turns edits to fields into edits to the page's text. A field that shows something other than its value, such as a
 * formatted date, is `unmatched`, and must be covered whole.
 */
export function locateFields(
  page: PdfiumPage,
  fields: readonly EditedField[],
): { edits: Edit[]; unmatched: EditedField[] } {
  const shown = fields.map((field) => ({ field, box: field.box, text: '', indexes: [] as number[] }));
  const near = indexByHeight(shown);
  const count = fields.length > 0 ? page.characterCount : 0;
  for (let index = 0; index < count; index++) {
    const character = String.fromCharCode(page.unicode(index));
    if (/\s/.test(character)) continue;
    const centre = centreOf(page.box(index));
    for (const each of near(centre)) {
      if (!contains(each.box, centre)) continue;
      each.text += character;
      each.indexes.push(index);
    }
  }

  const edits: Edit[] = [];
  const unmatched: EditedField[] = [];
  for (const { field, text, indexes } of shown) {
    const letters = (start?: number, end?: number) => field.value.slice(start, end).replace(/\s/g, '');
    // The field is drawn last, over whatever the page has in its box.
    let at = text.lastIndexOf(letters());
    if (at < 0) {
      unmatched.push(field);
      continue;
    }
    let done = 0;
    for (const edit of field.edits) {
      const first = at + letters(done, edit.start).length;
      at = first + letters(edit.start, edit.end).length;
      done = edit.end;
      if (at > first) edits.push({ start: indexes[first]!, end: indexes[at - 1]! + 1, text: edit.text });
    }
  }
  return { edits, unmatched };
}

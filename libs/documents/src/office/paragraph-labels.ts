import { labelOfCell } from '@blotter/pii';
import { TableInText } from '../core/table-in-text.js';
import type { Rereading } from '../format.js';

const MAX_LABEL_LENGTH = 40;
/** What a label without a colon may stand over. Under a heading or in a list, words follow that are no value. */
const BARE_VALUE = /^(?=.*\d).{1,40}$|^\p{Ll}\S{0,39}$/u;
/** The same for a label that has no other use, such as "Surname". */
const WORD_OR_NAME = /^\S{1,40}(?: \p{Lu}\S{0,39}){0,2}$/u;

/** The labels that paragraphs give to those that follow: from the line above, or in columns that are set with tabs. */
export class ParagraphLabels {
  private label?: string;
  private table?: TableInText;

  /** For the paragraph that comes next. */
  contextsOf(text: string): string[] {
    const { label } = this;
    if (!label) return [];
    const value = text.trim();
    if (/:\s*$/.test(label) || BARE_VALUE.test(value)) return [label];
    return WORD_OR_NAME.test(value) && labelOfCell(label)?.isWeak === false && !labelOfCell(value) ? [label] : [];
  }

  /** Returns the paragraph's cells that have a label. */
  add(text: string): Rereading[] {
    const cells = text.includes('\t') ? [...text.matchAll(/\S[^\t]*/g)] : [];
    this.label = text.length <= MAX_LABEL_LENGTH && cells.length < 2 ? text : undefined;
    if (cells.length < 2) {
      this.table = undefined;
      return [];
    }
    return (this.table ??= new TableInText(false)).addRow(cells.map(({ 0: text, index: start }) => ({ text, start })));
  }
}

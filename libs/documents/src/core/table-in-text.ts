import type { Rereading } from '../format.js';
import { fixed } from './editable-text.js';
import { Table } from './table.js';

/** A table whose cells are stretches of a longer text, which is inspected as a whole. */
export class TableInText {
  private readonly contexts: Array<Rereading['contexts']> = [];
  private readonly table = new Table(
    (_, { contexts }) => this.contexts.push(contexts),
    () => undefined,
  );

  /** Returns the cells that have a heading or a label. */
  addRow(row: ReadonlyArray<{ text: string; start: number }>): Rereading[] {
    const cells = row.map((cell, column) => ({ ...cell, column })).filter(({ text }) => text.trim());
    this.table.addRow(cells.map(({ text, column }) => ({ content: fixed(text), column, place: {} })));
    return this.contexts.splice(0).flatMap((contexts, index) => {
      const { text, start } = cells[index]!;
      return contexts?.length ? { start, end: start + text.length, contexts } : [];
    });
  }
}

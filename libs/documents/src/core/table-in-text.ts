import type { About, Rereading } from '../format.js';
import { fixed } from './editable-text.js';
import { Table } from './table.js';

interface Stretch {
  text: string;
  start: number;
}

/** A table whose cells are stretches of a longer text, which is inspected as a whole. */
export class TableInText {
  private readonly stretches = new WeakMap<object, Stretch>();
  private readonly labelled: Rereading[] = [];
  private readonly table: Table;

  /** @param isOneText Whether all rows stand in one text, so that a row may give cells of those before it. */
  constructor(isOneText = true) {
    const note = (_: unknown, { place, contexts }: About) => {
      const { text, start } = this.stretches.get(place!)!;
      if (contexts?.length) this.labelled.push({ start, end: start + text.length, contexts });
    };
    this.table = new Table(note, isOneText ? note : undefined);
  }

  /** Returns the cells that have a heading or a label. */
  addRow(row: readonly Stretch[]): Rereading[] {
    const cells = row.flatMap((stretch, column) => {
      const place = {};
      this.stretches.set(place, stretch);
      return stretch.text.trim() ? { content: fixed(stretch.text), column, place } : [];
    });
    this.table.addRow(cells);
    return this.labelled.splice(0);
  }

  /** Returns those that turn out to have a label, now that no row follows. */
  end(): Rereading[] {
    this.table.end();
    return this.labelled.splice(0);
  }
}

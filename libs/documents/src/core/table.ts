import { type CellReading, Table as Headings } from '@blotter/pii';
import type { About, Place, Rereading } from '../format.js';
import { type EditableText, unescaped } from './editable-text.js';

export interface Cell {
  content: EditableText;
  column: number;
  place: Place;
  rereadings?: readonly Rereading[];
}

type Inspect = (text: EditableText, about: About) => void;

/** Offers the cells of one table, each with its headings and labels as context. */
export class Table {
  private readonly headings: Headings<Cell & { text: string }>;

  /** @param revisit Takes a cell of the row before once more, when it turns out to have a label. */
  constructor(inspect: Inspect, revisit = inspect) {
    this.headings = new Headings(
      (cell, reading) => inspect(ungrouped(cell.content), aboutCell(cell, reading)),
      (cell, reading) => revisit(cell.content, aboutCell(cell, reading)),
    );
  }

  addRow(row: readonly Cell[]): void {
    this.headings.addRow(
      row.map(({ content, column, place, rereadings }) => ({
        text: content.text,
        content: editedOnce(content),
        column,
        place,
        rereadings,
      })),
    );
  }
}

function aboutCell(
  { content, place, rereadings }: Cell,
  { contexts, isHeading, field, neighbours }: CellReading,
): About {
  const amidNeighbours = neighbours?.map((around) => ({ ...around, start: 0, end: content.text.length, contexts: [] }));
  return { place, contexts, isHeading, field, rereadings: rereadings ?? amidNeighbours };
}

/** A cell may be inspected twice. */
function editedOnce(content: EditableText): EditableText {
  let isEdited = false;
  return {
    text: content.text,
    edit(edits) {
      if (!isEdited) content.edit(edits);
      isEdited = true;
    },
  };
}

/** A spreadsheet may have saved an SSN or a phone number as 287,439,420. */
function ungrouped(content: EditableText): EditableText {
  return /^\d{1,3}(?:,\d{3}){2,}$/.test(content.text) ? unescaped(content, /,/g, () => '') : content;
}

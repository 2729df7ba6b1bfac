import { type CellReading, headsThings, labelOfCell, Table as Headings } from '@blotter/pii';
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
  private readonly headings: Headings<Cell & { text: string; formLabel?: string }>;
  private isUnderWay = false;

  /**
   * @param revisit Takes a cell of the row before once more, when it turns out to have a label.
   * @param holdsRecords Whether the format makes a first row headings, unless it is plainly a form's.
   */
  constructor(
    inspect: Inspect,
    revisit = inspect,
    private readonly holdsRecords = false,
  ) {
    this.headings = new Headings(
      (cell, reading) => inspect(ungrouped(cell.content), aboutCell(cell, asInForm(cell.formLabel, reading))),
      (cell, reading) => revisit(cell.content, aboutCell(cell, reading)),
    );
  }

  addRow(row: readonly Cell[]): void {
    const texts = this.isUnderWay ? [] : row.map(({ content }) => content.text.trim());
    const isForm = isRowOfForm(texts) && !(this.holdsRecords && texts.every((text) => /^\p{Lu}/u.test(text)));
    this.isUnderWay = row.length > 1;
    this.headings.addRow(
      row.map(({ content, column, place, rereadings }, index) => ({
        formLabel: isForm && index % 2 === 1 ? row[index - 1]!.content.text.trim() : undefined,
        text: content.text,
        content: editedOnce(content),
        column,
        place,
        rereadings,
      })),
    );
  }
}

/**
 * `Surname | Young | Password | shadow` may be headings, and may be a form. It is read as a form, since a heading that
 * is lost harms less than a value that stays. Headings that a program wrote begin with small letters.
 */
function isRowOfForm(texts: readonly string[]): boolean {
  const [labels, values] = [0, 1].map((side) => texts.filter((_, index) => index % 2 === side)) as [string[], string[]];
  return (
    labels.length > 1 &&
    labels.length === values.length &&
    labels.every((text) => !/^\p{Ll}/u.test(text) && (labelOfCell(text) ?? headsThings(text))) &&
    !values.some((text) => labelOfCell(text)?.isWeak === false || headsThings(text))
  );
}

function asInForm(label: string | undefined, reading: CellReading): CellReading {
  if (!label || labelOfCell(label)?.isWeak !== false) return reading;
  return { ...reading, isHeading: false, contexts: [...new Set([label, ...reading.contexts])] };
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

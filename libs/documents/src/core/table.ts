import { type CellReading, headsThings, labelOfCell, Table as Headings } from '@blotter/pii';
import type { About, Place, Rereading } from '../format.js';
import { type EditableText, unescaped } from './editable-text.js';

export interface Cell {
  content: EditableText;
  column: number;
  place: Place;
  rereadings?: readonly Rereading[];
}

const MIN_RECORDS = 3;
const MAX_ROWS_TO_DECIDE = 10;
const PLAINLY_VALUE = /^\p{Ll}{2}|\d{3}|\S@/u;

type Inspect = (text: EditableText, about: About) => void;

type OwnCell = Cell & { text: string; formLabel?: string };

/** Offers the cells of one table, each with its headings and labels as context. */
export class Table {
  private readonly headings: Headings<OwnCell>;
  private isUnderWay = false;
  /** A row that was offered as headings, and is a form unless records follow. */
  private undecided: OwnCell[] = [];
  private rowsSince = 0;

  /**
   * @param revisit Takes a cell of an earlier row once more, when it turns out to have a label. With none, a row that
   * may be a form is read as one, since a heading that is lost harms less than a value that stays.
   */
  constructor(
    inspect: Inspect,
    private readonly revisit?: Inspect,
  ) {
    this.headings = new Headings(
      (cell, reading) => inspect(ungrouped(cell.content), aboutCell(cell, asInForm(cell.formLabel, reading))),
      (cell, reading) => revisit?.(cell.content, aboutCell(cell, reading)),
    );
  }

  addRow(row: readonly Cell[]): void {
    const cells = row.map(({ content, column, place, rereadings }): OwnCell => {
      return { text: content.text, content: editedOnce(content), column, place, rereadings };
    });
    if (this.undecided.length > 0) this.decideBy(cells.filter(({ text }) => text.trim()));

    const texts = this.isUnderWay ? [] : cells.map(({ text }) => text.trim());
    this.isUnderWay = row.length > 1;
    if (isRowOfForm(texts)) {
      this.end();
      if (this.revisit && texts.every(mayBeHeading)) this.undecided = cells;
      else for (let index = 1; index < cells.length; index += 2) cells[index]!.formLabel = texts[index - 1];
    }
    this.headings.addRow(cells);
  }

  /** Reads a row with too little under it as a form. */
  end(): void {
    this.settle(this.rowsSince < MIN_RECORDS);
  }

  /** A form goes on with labels under its labels, and a table with values. Many rows could be either. */
  private decideBy(row: readonly OwnCell[]): void {
    if (row.length < 2) return;
    const columns = new Set(this.undecided.filter((_, index) => index % 2 === 0).map(({ column }) => column));
    const underLabels = row.filter(({ column }) => columns.has(column)).map(({ text }) => text.trim());
    if (underLabels.some(continuesForm)) this.settle(true);
    else if (underLabels.some((text) => PLAINLY_VALUE.test(text)) || ++this.rowsSince >= MAX_ROWS_TO_DECIDE) {
      this.settle(false);
    }
  }

  private settle(isForm: boolean): void {
    const cells = this.undecided;
    [this.undecided, this.rowsSince] = [[], 0];
    for (let index = 1; isForm && index < cells.length; index += 2) {
      const [label, value] = [cells[index - 1]!.text.trim(), cells[index]!];
      if (isSureLabel(label)) this.revisit?.(value.content, aboutCell(value, { contexts: [label], isHeading: false }));
    }
  }
}

const isSureLabel = (text: string) => labelOfCell(text)?.isWeak === false;
const namesField = (text: string) => !!labelOfCell(text) || headsThings(text);
const mayBeHeading = (text: string) => /^[\p{Lu}\p{Lo}]/u.test(text) && !/[:：]$/.test(text);

/** A short label such as `Nino` may be a name. */
function continuesForm(text: string): boolean {
  return text.endsWith(':') || (mayBeHeading(text) && !/^\p{Lu}\p{Ll}{1,3}$/u.test(text) && !!labelOfCell(text));
}

/** Such as `Surname | Young | Password | shadow`. Headings that a program wrote begin with small letters. */
function isRowOfForm(texts: readonly string[]): boolean {
  const [labels, values] = [0, 1].map((side) => texts.filter((_, index) => index % 2 === side)) as [string[], string[]];
  return (
    labels.length > 1 &&
    labels.length === values.length &&
    labels.every((text) => !/^\p{Ll}/u.test(text) && namesField(text)) &&
    !values.some((text) => isSureLabel(text) || headsThings(text))
  );
}

function asInForm(label: string | undefined, reading: CellReading): CellReading {
  if (!label || !isSureLabel(label)) return reading;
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

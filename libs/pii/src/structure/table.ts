import { cueOf, headsThings, labelOfCell, withNameParts } from '../labels/headings';
import type { FieldPath } from '../scanner-types';
import { isCard } from '../shapes/money';

export interface Cell {
  text: string;
  column: number;
}

/** How a cell is to be read. */
export interface CellReading {
  /** The labels that may name it. Each is tried. */
  contexts: string[];
  isHeading: boolean;
  field?: FieldPath;
  /** It is read again amid each of these. */
  neighbours?: { before?: string; after?: string }[];
}

type KnownLabel = ReturnType<typeof labelOfCell>;

const MAX_LABEL_LENGTH = 80;
const MAX_FORMER_HEADINGS = 3;
const TOTALS = /^(?:(?:grand |sub)?totals?|sum of \w+|average):?$/i;
/** Too long or too loud to be a name that is also a label, such as Nino. */
const CAPTION = /^(?:\p{Lu}\P{Lu}{5,}(?:ID)?|\P{Ll}+)$/u;
const CAPITALISED_WORD = /^\p{Lu}[\p{Ll}\p{M}][\p{L}\p{M}'’-]*$/u;

/**
 * Gives the cells of one table their headings and labels as context. The header is the widest row of labels so far,
 * so titles above it and empty rows within it change nothing.
 */
export class Table<Own extends Cell> {
  private headings = new Map<number, string>();
  /** A row that may head a second table, or may be data. Both readings are tried. */
  private laterHeadings = new Map<number, string>();
  /** Known labels that a wider row displaced, which may have been only data with a remark. */
  private readonly formerHeadings = new Map<number, string[]>();
  private afterGap = false;
  private rows = 0;
  private listsFields = false;
  /** Of the last row, if it was taken for headings: the cells that follow a label, in case it begins a form. */
  private possibleValues: Array<{ label: Own; value: Own }> = [];

  /** @param revisit Takes a cell of the row before once more, when it turns out to have a label. */
  constructor(
    private readonly inspect: (cell: Own, reading: CellReading) => void,
    private readonly revisit = inspect,
  ) {}

  addRow(row: readonly Own[]): void {
    const cells = row.filter((cell) => cell.text.trim() !== '');
    const labels = cells.filter((cell) => isLabel(cell.text));
    // Headers may end in years or dates, but data seldom has so many labels and no other text.
    const isHeaderLike = labels.length > 0 && labels.length >= (this.headings.size > 1 ? 1 : 0.6) * cells.length;
    const isHeader = isHeaderLike && labels.length === cells.length && cells.length > this.headings.size;

    const known = cells.map(({ text }) => (isLabel(text) ? labelOfCell(text.trim()) : undefined));
    if (this.isListOfFields(cells, known)) return this.addField(cells[0]!, cells[1]!);
    const rowLabels = this.rowLabelsOf(cells, known, isHeader);
    if (cells.length > 0 && (isHeader || this.possibleValues.length > 0)) this.settleForm(cells, known, isHeader);
    const namesColumns =
      isHeader && cells.length > 1 && cells.some(({ text }) => cueOf(text.trim())?.label ?? headsThings(text.trim()));
    const record: FieldPath = {};
    cells.forEach((cell, index) => {
      const [left, right] = [cells[index - 1], cells[index + 1]];
      const contexts = this.contextsOf(cell, left, cells.length, rowLabels[index]);
      const isHeading = namesColumns || isCaption(cell, known[index], contexts);
      this.inspect(cell, {
        contexts: isHeading && !(namesColumns && mayBeValue(cell, known[index - 1])) ? [] : contexts,
        isHeading,
        field: isHeading ? undefined : { contexts, parent: record },
        neighbours: isHeader ? undefined : (afterCard(cells, index) ?? this.asPartOfName(cell, left, right)),
      });
    });

    // A form may have each row of labels above its row of values.
    const isLabelRow = known.every(Boolean) && known.some((label) => !label?.isWeak);
    const startsTable = this.afterGap || (this.rows === 1 && this.headings.size === 1) || this.headings.size === 0;
    if (isHeader) {
      // A lone cell with nothing under it was a title.
      if (this.headings.size > 1 || this.rows > 1) this.retire(this.headings);
      this.retire(this.laterHeadings);
      this.laterHeadings = this.rows > 2 || this.headings.size > 2 ? this.headings : new Map<number, string>();
      this.headings = byColumn(labels);
    } else if (
      isHeaderLike &&
      (startsTable || isLabelRow || labels.length > Math.max(this.headings.size, this.laterHeadings.size))
    ) {
      if (this.headings.size > 0) this.laterHeadings = byColumn(labels);
      else this.headings = byColumn(labels);
    }
    if (cells.length > 0) this.rows++;
    this.afterGap = cells.length === 0 || (cells.length === 1 && this.headings.size > 1);
  }

  /** Two columns, of which the first names a field in row after row, as a database shows one record. */
  private isListOfFields(cells: readonly Cell[], known: readonly KnownLabel[]): boolean {
    if (cells.length !== 2 || this.headings.size > 2) return (this.listsFields = false);
    const namesField =
      this.rows > 0 && known[0] && /\w[_ ]\w/.test(cells[0]!.text) && !cueOf(this.headings.get(cells[1]!.column) ?? '');
    return (this.listsFields = isLabel(cells[0]!.text) && (this.listsFields || !!namesField));
  }

  private addField(label: Own, value: Own): void {
    const contexts = [label.text.trim()];
    this.inspect(label, { contexts: [], isHeading: true });
    this.inspect(value, { contexts, isHeading: false, field: { contexts } });
  }

  /** `Surname | Young | Password | shadow` looks like headings, until labels stand under its labels. */
  private settleForm(cells: Own[], known: readonly KnownLabel[], isHeader: boolean): void {
    const pairs = this.possibleValues.splice(0);
    const labelsAbove = new Map(pairs.map(({ label }) => [label.column, label.text]));
    const isUnderLabel = ({ column, text }: Cell, index: number) =>
      known[index]?.isWeak === false &&
      // `Nino` may be a name.
      !/^\p{Lu}\p{Ll}{1,4}$/u.test(text) &&
      (labelsAbove.get(column) ?? text) !== text;
    if (pairs.length > 0 && cells.some(isUnderLabel)) {
      for (const { label, value } of pairs) this.revisit(value, { contexts: [label.text.trim()], isHeading: false });
    }
    if (!isHeader || cells.length <= 2) return;
    for (let index = 1; index < cells.length; index += 2) {
      if (!known[index - 1] || known[index]) continue;
      this.possibleValues.push({ label: cells[index - 1]!, value: cells[index]! });
    }
  }

  private retire(headings: ReadonlyMap<number, string>): void {
    for (const [column, heading] of headings) {
      const former = this.formerHeadings.get(column) ?? [];
      if (former.length < MAX_FORMER_HEADINGS && !former.includes(heading) && labelOfCell(heading)) {
        this.formerHeadings.set(column, [...former, heading]);
      }
    }
  }

  /** For each cell, the known label to its left, as in a form, or at the start of a row that stands for a column. */
  private rowLabelsOf(
    cells: readonly Cell[],
    known: readonly KnownLabel[],
    isHeader: boolean,
  ): Array<string | undefined> {
    const texts = cells.map(({ text }) => text.trim());
    const isBody = this.headings.size > 1 && !this.afterGap && this.headings.get(cells[0]?.column ?? 0) !== texts[0];
    // In a header, what follows a label is the next heading, or a year.
    const hasValues = texts.some((text) => !isLabel(text) && !/^(?:19|20)\d\d$/.test(text));
    if (!hasValues && (isHeader || !isBody)) return [];
    let label: string | undefined;
    let reach = 0;
    return texts.map((text, index) => {
      const own = index <= reach ? label : undefined;
      if (!known[index]) return own;
      label = text;
      reach = index === 0 ? Infinity : index + 1;
      return undefined;
    });
  }

  private contextsOf({ column, text }: Cell, left: Cell | undefined, width: number, rowLabel?: string): string[] {
    // The caption of a row of totals is no name, though it stands under that heading.
    if (TOTALS.test(text)) return [];
    const label = left?.text.trim();
    const isUnderHeading = !!cueOf(this.headings.get(column) ?? '') && !labelOfCell(label ?? '');
    const isFormField = label && isLabel(label) && ((width === 2 && !isUnderHeading) || label.endsWith(':'));
    const contexts = [this.headings.get(column), this.laterHeadings.get(column), isFormField ? label : rowLabel];
    const former = this.formerHeadings.get(column)?.filter((heading) => !contexts.includes(heading)) ?? [];
    return contexts.filter((context) => context !== undefined).concat(former);
  }

  /** A first name and a surname may stand side by side, with no heading to say so. */
  private asPartOfName(cell: Cell, left?: Cell, right?: Cell): CellReading['neighbours'] {
    if (!CAPITALISED_WORD.test(cell.text)) return undefined;
    return [
      ...(left && this.mayShareName(left, cell) ? [{ before: `${left.text} ` }] : []),
      ...(right && this.mayShareName(cell, right) ? [{ after: ` ${right.text}` }] : []),
    ];
  }

  private mayShareName(first: Cell, second: Cell): boolean {
    return (
      second.column === first.column + 1 &&
      CAPITALISED_WORD.test(first.text) &&
      CAPITALISED_WORD.test(second.text) &&
      ![first, second].some(({ column }) => cueOf(this.headings.get(column) ?? ''))
    );
  }
}

/** In a form, a label stands under the one before it, and is not its value. Yet a password may well be "Password". */
function isCaption({ text }: Cell, label: KnownLabel, contexts: readonly string[]): boolean {
  if (!label || label.isWeak || !CAPTION.test(text.trim())) return false;
  return (
    ['person', 'organization', 'place'].includes(label.kind) ||
    contexts.every((context) => labelOfCell(context)?.kind !== label.kind)
  );
}

/** `Surname | Young` may be a form, but `surname | colour` is a row of headings. */
function mayBeValue({ text }: Cell, left: KnownLabel): boolean {
  const isName = !!left && ['person', 'organization', 'place'].includes(left.kind);
  return !cueOf(text.trim()) && !(isName && /^\p{Ll}/u.test(text));
}

/** An expiry date and a security code are known by the card number before them. */
function afterCard(cells: readonly Cell[], index: number): CellReading['neighbours'] {
  if (!/^[\d/]{2,7}$/.test(cells[index]!.text)) return undefined;
  const before = cells.slice(Math.max(0, index - 3), index).map(({ text }) => text);
  return before.some((text) => text.length > 12 && isCard(text)) ? [{ before: `${before.join()},` }] : undefined;
}

function isLabel(text: string): boolean {
  return text.length <= MAX_LABEL_LENGTH && /\p{L}/u.test(text) && !/\d{3}|\S@|\d[/.-]\d/.test(text);
}

function byColumn(cells: readonly Cell[]): Map<number, string> {
  const headings = withNameParts(cells.map((cell) => cell.text.trim()));
  return new Map(cells.map((cell, index) => [cell.column, headings[index]!]));
}

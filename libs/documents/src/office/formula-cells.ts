import { applyEdits, type Edit, type EditableText, overwrite } from '../core/editable-text.js';
import { buildsValue, type CellAddress, isSelfContained, joinedTerms, referencesIn } from './formulas.js';

/** Excel allows 255 UTF-16 units in one string of a formula. */
const STRING_PIECE = /.{1,127}/gsu;
/** Past so many, a formula can reach only the cells of its own row. */
const MAX_REMEMBERED = 20_000;
const MAX_PIECE_LENGTH = 64;

export interface Formula {
  /** Of the cells that share a formula, only the first has its text. */
  content?: EditableText;
  /** Its stored result, if that is a number or a truth value. */
  number?: string;
  /** What it shares its text by, and the function that gives its cell a formula of its own instead. */
  shared?: { id: string; replace: (code: string) => void };
}

/** The cells that share one formula. */
interface Group {
  code: string;
  mustGo: boolean;
  /** Each makes a cell's result its formula. */
  freezers: Array<() => void>;
}

type Row = EditableText[];

/** Keeps a formula from bringing its redacted result back: the cells that hold the pieces go too, or else the formula. */
export class FormulaCells {
  private readonly sheets = new Map<string, Map<number, Row>>();
  private readonly groups = new Map<string, Group>();
  private seen = 0;
  private current = { sheet: '', row: 0, cells: [] as Row };

  /** Takes each cell in turn, and returns what to inspect for it. */
  add(address: CellAddress, result?: EditableText, formula?: Formula): EditableText | undefined {
    const row = this.rowAt(address);
    const content = formula ? this.withFormula(result, formula, address, row) : result;
    if (content && content.text.length <= MAX_PIECE_LENGTH) row[address.column] = content;
    this.seen++;
    return content;
  }

  /** A shared formula cannot go from one cell alone, so all its cells keep only their results. */
  finish(): void {
    for (const { mustGo, freezers } of this.groups.values()) if (mustGo) freezers.forEach((freeze) => freeze());
    this.groups.clear();
  }

  private groupOf(id: string, sheet: string, code: string): Group {
    const key = `${id} ${sheet}`;
    const group = this.groups.get(key) ?? { code, mustGo: false, freezers: [] };
    this.groups.set(key, group);
    return group;
  }

  private rowAt({ sheet, row }: CellAddress): Row {
    if (row === this.current.row && sheet === this.current.sheet) return this.current.cells;
    this.current = { sheet, row, cells: [] };
    if (this.seen < MAX_REMEMBERED) {
      const key = sheet.toLowerCase();
      this.sheets.set(key, (this.sheets.get(key) ?? new Map<number, Row>()).set(row, this.current.cells));
    }
    return this.current.cells;
  }

  private withFormula(result: EditableText | undefined, formula: Formula, own: CellAddress, ownRow: Row) {
    const code = formula.content?.text ?? '';
    const cellAt = ({ sheet, row, column }: CellAddress) =>
      (sheet === own.sheet && row === own.row ? ownRow : this.sheets.get(sheet.toLowerCase())?.get(row))?.[column];
    // Libraries that write workbooks compute nothing, and store no result or a zero.
    const terms = !result?.text || result.text === '0' ? joinedTerms(code, own.sheet) : undefined;
    const text =
      terms?.map((term) => (typeof term === 'string' ? term : (cellAt(term)?.text ?? ''))).join('') ?? result?.text;
    const { shared } = formula;
    const group = shared && this.groupOf(shared.id, own.sheet, code);
    let constant = formula.number;
    let shown = text ?? '';
    group?.freezers.push(() => shared!.replace(constant ?? asFormula(shown)));
    if (text === undefined) return undefined;

    let isEdited = false;
    const edit = (edits: readonly Edit[]) => {
      if (!terms) result?.edit(edits);
      // Formulas may refer to each other in a circle.
      if (isEdited) return;
      isEdited = true;
      // A table's columns go by name, and a shared formula by position. Both mostly mean the formula's own row.
      const cells = code && !code.includes('[') ? referencesIn(code, own.sheet).map(cellAt) : ownRow;
      const sources = cells.filter((cell): cell is EditableText => !!cell && cell.edit !== edit);
      const isGone = edits
        .map((each) => redactPieces(text.slice(each.start, each.end), each.text, sources))
        .every(Boolean);
      const source = group?.code ?? code;
      const mustGo = isSelfContained(source) || (!isGone && buildsValue(source));
      [constant, shown] = [undefined, applyEdits(text, edits)];
      if (group) group.mustGo ||= mustGo && source !== '';
      else if (formula.content && mustGo) overwrite(formula.content, asFormula(shown));
    };
    return { text, edit };
  }
}

/** Redacts the cells that together spell at least half of a value. Returns whether they spell all of it. */
function redactPieces(value: string, replacement: string, cells: readonly EditableText[]): boolean {
  const letters = lettersOf(value);
  let rest = letters;
  const pieces = cells
    .toSorted((a, b) => b.text.length - a.text.length)
    .filter((cell) => {
      const piece = lettersOf(cell.text);
      if (!piece || !rest.includes(piece)) return false;
      rest = rest.replace(piece, ' ');
      return true;
    });
  const left = rest.replaceAll(' ', '');
  if (left.length > letters.length / 2) return false;
  for (const piece of pieces) overwrite(piece, replacement);
  return /^0*$/.test(left);
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}

/** The cell stays a formula, since the calculation chain lists it. */
function asFormula(text: string): string {
  return (text.match(STRING_PIECE) ?? ['']).map((string) => `"${string.replaceAll('"', '""')}"`).join('&');
}

import { escapeUTF8 } from 'entities';
import { format, is_date as isDateFormat } from 'ssf';
import { type EditableText, encoded, fixed, unescaped, whole } from '../core/editable-text.js';
import { type Cell, Table } from '../core/table.js';
import type { About } from '../format.js';
import { attributeOf, type XmlAttribute, type XmlElement } from '../xml/xml-parser.js';
import { type Formula, FormulaCells } from './formula-cells.js';
import { columnNumber, inspectFormula } from './formulas.js';
import { type PartContext, PartReader } from './part-reader.js';
import { SharedStrings } from './shared-strings.js';

const CONTROL_ESCAPE = /_x[\dA-F]{4}_/gi;
/** The codes in a print header for its section, font, size, colour and page number. */
const HEADER_CODE = /&(?:"[^"]*"|\d+|K[\dA-F+-]{6}|[A-Z&])/g;
const FORMULA_ATTRIBUTES = /^(?:location|refersTo|textlink|fmla[A-Z]\w+)$/;
const NAME_ATTRIBUTES = new Map<string, 'sheet' | 'range' | 'column'>([
  ['sheet name', 'sheet'],
  ['sheetName val', 'sheet'],
  ['dataRef sheet', 'sheet'],
  ['definedName name', 'range'],
  ['table name', 'range'],
  ['table displayName', 'range'],
  ['tableColumn name', 'column'],
]);
const ISO_DATE = 'yyyy-mm-dd';
/** The built-in number formats that show a date. */
const DATE_FORMATS = new Set([14, 15, 16, 17, 22]);
const DAY_MS = 86_400_000;
const DAY_ZERO = Date.UTC(1899, 11, 30);
const DAY_ZERO_OF_1904 = Date.UTC(1904, 0, 1);

/** What the parts of a workbook that are read first declare for its sheets. */
export class Workbook {
  readonly sheetNames = new Map<string, string>();
  readonly numberFormats = new Map<number, string>();
  /** By cell style: the id of its number format. */
  readonly cellFormats: number[] = [];
  readonly strings = new SharedStrings();
  readonly formulas = new FormulaCells();
  date1904 = false;

  /** A number as its cell shows it, since only its format may tell an SSN or a date from an amount. */
  shown(value: string, style: number): string {
    const id = this.cellFormats[style] ?? 0;
    if (id === 0 || !Number.isFinite(Number(value))) return value;
    try {
      // A date's own format may hide its day, or leave the order of day and month in doubt.
      const code = this.isDate(id)
        ? ISO_DATE + (Number(value) % 1 ? ' hh:mm:ss' : '')
        : (this.numberFormats.get(id) ?? id);
      const shown = format(code, Number(value), { date1904: this.date1904 }).trim();
      // A format may mask or round what the cell still holds.
      const digits = shown.replace(/\D/g, '');
      return !digits || (/^\d{7,}$/.test(value) && !digits.includes(value)) ? value : shown;
    } catch {
      return value;
    }
  }

  /** The number that a cell of this style shows as `text`, if there is one. */
  numberShowing(text: string, style: number): string | undefined {
    const time = Date.parse(`${text.replace(' ', 'T')}Z`);
    const serial = String((time - (this.date1904 ? DAY_ZERO_OF_1904 : DAY_ZERO)) / DAY_MS);
    const candidates = this.isDate(this.cellFormats[style] ?? 0)
      ? [serial]
      : [text, String(Number(text.replace(/\D/g, '')))];
    // A spreadsheet keeps fifteen digits.
    return candidates.find(
      (each) => /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/.test(each) && this.shown(each, style) === text,
    );
  }

  private isDate(id: number): boolean {
    const code = this.numberFormats.get(id);
    return code === undefined
      ? DATE_FORMATS.has(id)
      : isDateFormat(code) && /[dy]/i.test(code.replace(/"[^"]*"|\[[^\]]*]/g, ''));
  }
}

interface OpenCell {
  element: XmlElement;
  value?: { content: EditableText; element: XmlElement };
  inline?: EditableText;
  formula?: Formula;
  column: number;
}

/** Reads any XML part of a workbook: what all Office parts have, and cells, formulas and names besides. */
export class SheetReader extends PartReader {
  private readonly inspectCell = (text: EditableText, about: About) => this.inspect(text, about);
  private readonly table = new Table(this.inspectCell, this.inspectCell);
  private row: OpenCell[] = [];
  private rowNumber = 0;
  private column = 0;
  private cell?: OpenCell;

  constructor(
    context: PartContext,
    private readonly workbook: Workbook,
  ) {
    super(context);
  }

  override open(element: XmlElement): void {
    const { local, parent } = element;
    const value = (name: string) => attributeOf(element, name)?.text;
    if (local === 'c' && parent?.local === 'row') {
      this.column = columnNumber(value('r')) || this.column + 1;
      this.cell = { element, column: this.column };
      return;
    }
    if (local === 'row' && parent?.local === 'sheetData') {
      const number = Number(value('r')) || this.rowNumber + 1;
      if (number > this.rowNumber + 1) this.table.addRow([]);
      this.rowNumber = number;
      this.column = 0;
    } else if (local === 'f' && this.cell) this.cell.formula = this.formulaOf(element);
    else if (local === 'sheet') this.workbook.sheetNames.set(value('id') ?? '', value('name') ?? '');
    else if (local === 'workbookPr') this.workbook.date1904 ||= /^(?:1|true)$/.test(value('date1904') ?? '');
    else if (local === 'xf' && parent?.local === 'cellXfs')
      this.workbook.cellFormats.push(Number(value('numFmtId') ?? 0));
    else if (local === 'numFmt' && parent?.local === 'numFmts') {
      this.workbook.numberFormats.set(Number(value('numFmtId')), value('formatCode') ?? 'General');
    }
    super.open(element);
  }

  override text(content: EditableText, parent: XmlElement): void {
    if (parent.local === 't' && parent.parent?.local === 'si') this.workbook.strings.notePlainText(content, parent);
    if (this.cell && parent.local === 'v') {
      this.cell.value = { content, element: parent };
    } else if (this.cell?.formula && parent.local === 'f') {
      this.cell.formula.content = content;
      inspectFormula(content, this.job, this.names, { place: this.cellPlace() });
    } else if (/^(?:odd|even|first)(?:Header|Footer)$/.test(parent.local)) {
      const escaped = encoded(content, (text) => text.replaceAll('&', '&&').replace(/^(?=\d)/, ' '));
      this.inspect(unescaped(escaped, HEADER_CODE, readHeaderCode), this.about);
    } else {
      super.text(withoutControlEscapes(content), parent);
    }
  }

  override close(element: XmlElement, tagStart: number): void {
    if (element === this.cell?.element) {
      this.row.push(this.cell);
      this.cell = undefined;
    } else if (element.local === 'row' && element.parent?.local === 'sheetData') {
      this.closeRow();
    } else if (element.local === 'sheetData') {
      this.table.end();
    } else {
      if (element.local === 't') this.workbook.strings.notePlainEnd(tagStart);
      super.close(element, tagStart);
    }
  }

  override claims(paragraph: EditableText, { local }: XmlElement): boolean {
    if (local === 'si') this.workbook.strings.add(paragraph, this.splices);
    else if (local === 'is' && this.cell) this.cell.inline = paragraph;
    else return false;
    return true;
  }

  protected override attribute(attribute: XmlAttribute, element: XmlElement): void {
    const kind = NAME_ATTRIBUTES.get(`${element.local} ${attribute.name}`);
    if (kind) this.names.use(kind, withoutControlEscapes(attribute.value));
    else if (FORMULA_ATTRIBUTES.test(attribute.name)) inspectFormula(attribute.value, this.job, this.names, this.about);
    else if (attribute.name === 'formatCode') this.inspectFormatCode(attribute.value);
    else super.attribute(attribute, element);
  }

  override finish(isGone: (id: string) => boolean): void {
    this.workbook.formulas.finish();
    super.finish(isGone);
  }

  private formulaOf(element: XmlElement): Formula {
    if (attributeOf(element, 't')?.text !== 'shared') return {};
    const { name } = element;
    const replace = (code: string) =>
      this.splices.replace(element.start, element.end, `<${name}>${escapeUTF8(code)}</${name}>`);
    return { shared: { id: attributeOf(element, 'si')?.text ?? '', replace } };
  }

  private closeRow(): void {
    const row = this.row.splice(0);
    const cells: Cell[] = [];
    // Formulas come last, since they may join the cells to their right.
    for (const cell of row.sort((a, b) => Number(!!a.formula) - Number(!!b.formula))) {
      const { column, formula, element, value } = cell;
      if (formula && /^[nb]$/.test(attributeOf(element, 't')?.text ?? 'n')) formula.number = value?.content.text;
      const address = { sheet: this.about.place?.sheet ?? '', row: this.rowNumber, column };
      const content = this.workbook.formulas.add(address, this.contentOf(cell), formula);
      if (content) cells.push({ content: this.asColumnName(content), column, place: this.cellPlace(column) });
    }
    this.table.addRow(cells.sort((a, b) => a.column - b.column));
  }

  /** Only what is in quotes is text. */
  private inspectFormatCode(code: EditableText): void {
    const text = code.text.replace(/"([^"]*)"|[^"]/g, (match, literal?: string) =>
      literal ? ` ${literal} ` : ' '.repeat(match.length),
    );
    this.job.inspect({ text, edit: (edits) => code.edit(edits) }, { place: this.about.place });
  }

  private contentOf(cell: OpenCell): EditableText | undefined {
    const { element, value, inline } = cell;
    const type = attributeOf(element, 't')?.text ?? 'n';
    if (!value || type === 'b' || type === 'e') return inline;
    if (type === 's') return this.workbook.strings.use(Number(value.content.text));
    if (type !== 'n' && type !== 'd') return withoutControlEscapes(value.content);
    const style = Number(attributeOf(element, 's')?.text ?? 0);
    const shown = this.workbook.shown(value.content.text, style);
    // The sixteen digits of a computed fraction are no card number.
    const text = /^-?\d*\.\d{9,}(?:E[+-]?\d+)?$/i.test(shown) ? String(Number(Number(shown).toPrecision(8))) : shown;
    return whole(text, (edited) => {
      const isoDate = /^\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?$/.exec(edited)?.[0];
      const sameKind = type === 'd' ? isoDate : this.workbook.numberShowing(edited, style);
      if (sameKind === undefined) this.turnIntoText(cell, value.element, edited);
      else value.content.edit([{ start: 0, end: value.content.text.length, text: sameKind }]);
    });
  }

  private turnIntoText({ element, formula }: OpenCell, value: XmlElement, text: string): void {
    const prefix = element.name.slice(0, -'c'.length);
    const type = `t="${formula ? 'str' : 'inlineStr'}"`;
    const oldType = element.attributes.find(({ name }) => name === 't');
    if (oldType) this.splices.replace(oldType.start, oldType.end, type);
    else this.splices.replace(element.start, element.start + 1 + element.name.length, `<${element.name} ${type}`);
    const tag = (name: string, content: string) => `<${prefix}${name}>${content}</${prefix}${name}>`;
    this.splices.replace(
      value.start,
      value.end,
      formula ? tag('v', escapeUTF8(text)) : tag('is', tag('t', escapeUTF8(text))),
    );
  }

  /** A table's header cell must read the same as the name of its column. */
  private asColumnName(content: EditableText): EditableText {
    if (!/\p{L}/u.test(content.text) || !this.names.has('column', content.text)) return content;
    this.names.use('column', content);
    return fixed(content.text);
  }

  private cellPlace(column = this.column) {
    return { sheet: this.about.place?.sheet, cell: `${columnLetters(column)}${this.rowNumber}` };
  }
}

function withoutControlEscapes(content: EditableText): EditableText {
  if (!content.text.includes('_x')) return content;
  return unescaped(content, CONTROL_ESCAPE, (escape) => String.fromCharCode(parseInt(escape.slice(2, 6), 16)));
}

function readHeaderCode(code: string): string {
  if (code === '&&') return '&';
  return /^&[LCRPNDTAFZG]$/.test(code) ? ' | ' : '';
}

function columnLetters(number: number): string {
  return number > 0 ? columnLetters(Math.floor((number - 1) / 26)) + String.fromCharCode(65 + ((number - 1) % 26)) : '';
}

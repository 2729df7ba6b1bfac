import { applyEdits, type Edit, type EditableText, fixed, joined } from '../core/editable-text.js';
import type { Splices } from '../core/splices.js';
import { type Cell, Table } from '../core/table.js';
import type { About, Place } from '../format.js';
import { attributeOf, type XmlElement } from '../xml/xml-parser.js';
import { CHARACTERS, PARAGRAPHS } from './markup-rules.js';

/** A paragraph holds three texts that interleave: what it shows, what was deleted from it, and its field codes. */
type Stream = 'shown' | 'deleted' | 'code';

const STREAMS = new Map<string, Stream>([
  ['t', 'shown'],
  ['delText', 'deleted'],
  ['instrText', 'code'],
  ['delInstrText', 'code'],
]);
const CONTROL_NAMES = new Set(['sdtPr alias', 'sdtPr tag', 'ffData name', 'ffData statusText']);
const MAX_LABEL_LENGTH = 40;
const MAX_VALUE_LENGTH = 200;
/** What a label without a colon may stand over. Under a heading or in a list, words follow that are no value. */
const BARE_VALUE = /^(?=.*\d).{1,40}$|^\p{Ll}\S{0,39}$/u;

export interface TextSink {
  /** Returns true to take a finished paragraph for itself. */
  claims(paragraph: EditableText, element: XmlElement): boolean;
  inspect(text: EditableText, about: About): void;
  inspectCode(code: EditableText): void;
}

interface OpenParagraph extends Record<Stream, EditableText[]> {
  /** As it read before its tracked changes. Only the deleted pieces can be edited through this. */
  original: EditableText[];
}

/** A content control or a form field, whose names say what it holds. */
interface OpenControl {
  names: string[];
  pieces: EditableText[];
  isField: boolean;
}

interface OpenTable {
  table: Table;
  row: Cell[];
  rowNumber: number;
  column: number;
  span: number;
  paragraphs: EditableText[];
  /** The open cell's paragraphs that have deletions, as they read before. */
  originals: EditableText[];
}

/** Joins runs into paragraphs, and paragraphs into table cells, in Word, DrawingML and spreadsheet strings alike. */
export class RunningText {
  /** A stack, since a text box puts paragraphs inside a paragraph. */
  private readonly paragraphs: OpenParagraph[] = [];
  private readonly tables: OpenTable[] = [];
  /** By cell: its earlier text, which waits to be given the cell's headings. */
  private readonly originals = new Map<Place | undefined, EditableText[]>();
  private label?: string;
  private control?: OpenControl;

  constructor(
    private readonly splices: Splices,
    private readonly place: Place,
    private readonly sink: TextSink,
  ) {}

  open(element: XmlElement): void {
    const { local } = element;
    const table = this.tables.at(-1);
    if (PARAGRAPHS.has(local)) this.paragraphs.push({ shown: [], deleted: [], code: [], original: [] });
    else if (local === 'fldChar') {
      this.endCode();
      if (this.control?.isField && attributeOf(element, 'fldCharType')?.text === 'end') this.endControl();
    } else if (local === 'sdtPr' || local === 'ffData') {
      this.endControl();
      this.control = { names: [], pieces: [], isField: local === 'ffData' };
    } else if (local === 'showingPlcHdr') this.control = undefined;
    else if (this.control && CONTROL_NAMES.has(`${element.parent?.local} ${local}`)) {
      this.control.names.push(attributeOf(element, 'val')?.text ?? '');
    } else if (local === 'tbl') {
      const table = new Table((text, about) => this.inspectCell(text, about));
      this.tables.push({ table, row: [], rowNumber: 1, column: 1, span: 1, paragraphs: [], originals: [] });
    } else if (local === 'gridSpan' && table) table.span = Number(attributeOf(element, 'val')?.text) || 1;
  }

  /** Returns false for text that is no part of a paragraph. */
  text(content: EditableText, parent: XmlElement): boolean {
    const paragraph = this.paragraphs.at(-1);
    const stream = STREAMS.get(parent.local);
    if (!paragraph || !stream || parent.parent?.local === 'rPh') return false;
    // Every slide layout holds the day on which it was saved, which the viewer replaces with today.
    if (parent.parent?.local === 'fld' && /^\d\d?[/.]\d\d?[/.]\d+$/.test(content.text)) return true;
    const keepsSpaces = parent.name.startsWith('a:') || attributeOf(parent, 'space');
    this.add(parent, streamOf(parent, stream), keepsSpaces ? content : new Run(content, this.splices, parent.end - 1));
    return true;
  }

  close(element: XmlElement): void {
    const { local, start, end } = element;
    const character = CHARACTERS.get(local);
    const table = this.tables.at(-1);
    if (character && /^[rp]$/.test(element.parent?.local ?? '')) {
      // A value's line breaks stay, and so does the layout. Its hyphens go with it.
      const edit = () => character === '-' && this.splices.replace(start, end, '');
      this.add(element, streamOf(element, 'shown'), { text: character, edit });
    } else if (PARAGRAPHS.has(local)) {
      this.endParagraph(element);
    } else if (local === 'sdt') {
      this.endControl();
    } else if (local === 'tc' && table) {
      const place = { ...this.place, row: table.rowNumber, column: table.column };
      const shown = joined(table.paragraphs.splice(0));
      const originals = table.originals.splice(0);
      const content = shown.text.trim() ? shown : (originals.shift() ?? shown);
      if (originals.length > 0) this.originals.set(place, originals);
      table.row.push({ content, column: table.column, place });
      table.column += table.span;
      table.span = 1;
    } else if (local === 'tr' && table) {
      const row = table.row.splice(0);
      table.table.addRow(row);
      for (const { place } of row) this.inspectOriginals({ place });
      table.rowNumber++;
      table.column = 1;
    } else if (local === 'tbl') {
      this.tables.pop();
    }
  }

  private add(element: XmlElement, stream: Stream, piece: EditableText): void {
    const paragraph = this.paragraphs.at(-1);
    // Separate deletions are separate words.
    if (stream === 'shown' && paragraph?.deleted.length && paragraph.deleted.at(-1) !== GAP)
      paragraph.deleted.push(GAP);
    paragraph?.[stream].push(piece);
    if (stream === 'deleted') paragraph?.original.push(piece);
    if (stream !== 'shown') return;
    if (!isWithin(element, /^(?:ins|moveTo)$/)) paragraph?.original.push(fixed(piece.text));
    this.control?.pieces.push(piece);
  }

  private inspectCell(text: EditableText, about: About): void {
    this.sink.inspect(text, about);
    this.inspectOriginals(about);
  }

  private inspectOriginals(about: About): void {
    for (const original of this.originals.get(about.place) ?? []) this.sink.inspect(original, about);
    this.originals.delete(about.place);
  }

  private endControl(): void {
    const { control, place } = this;
    this.control = undefined;
    if (!control?.names.length) return;
    const content = joined(control.pieces);
    if (content.text.length <= MAX_VALUE_LENGTH) this.sink.inspect(content, { place, contexts: control.names });
  }

  private endCode(): void {
    const code = this.paragraphs.at(-1)?.code.splice(0);
    if (code?.length) this.sink.inspectCode(joined(code));
  }

  private endParagraph(element: XmlElement): void {
    this.endCode();
    this.control?.pieces.push(fixed('\n'));
    const { shown, deleted, original } = this.paragraphs.pop()!;
    const table = this.tables.at(-1);
    const paragraph = joined(shown);
    if (deleted.length > 0) {
      const [alone, before] = [joined(deleted), joined(original)];
      // In place, a deletion has its label. Alone, it does not run into the words on either side.
      if (alone.text.trim() !== before.text.trim()) this.sink.inspect(alone, { place: this.place });
      if (table) table.originals.push(before);
      else this.inspectUnderLabel(before);
    }
    if (this.sink.claims(paragraph, element) || !paragraph.text) return;
    const cell = table?.paragraphs;
    if (cell) cell.push(...(cell.length > 0 ? [fixed('\n')] : []), paragraph);
    else this.inspectUnderLabel(paragraph);
    this.label = paragraph.text.length <= MAX_LABEL_LENGTH ? paragraph.text : undefined;
  }

  private inspectUnderLabel(paragraph: EditableText): void {
    const { label, place } = this;
    const isLabelled = label && (/:\s*$/.test(label) || BARE_VALUE.test(paragraph.text.trim()));
    this.sink.inspect(paragraph, { place, contexts: isLabelled ? [label] : [] });
  }
}

const GAP = fixed(' ');

function streamOf(element: XmlElement, usual: Stream): Stream {
  return usual === 'shown' && isWithin(element, /^(?:del|moveFrom)$/) ? 'deleted' : usual;
}

/** Whether the run of a piece of text lies in such a tracked change. */
function isWithin(element: XmlElement, change: RegExp): boolean {
  return change.test(element.parent?.parent?.local ?? '');
}

/** Text whose element does not preserve spaces, though an edit may leave one at either end. */
export class Run implements EditableText {
  readonly text: string;

  constructor(
    private readonly content: EditableText,
    private readonly splices: Splices,
    private readonly bracketAt: number,
  ) {
    this.text = content.text;
  }

  edit(edits: readonly Edit[]): void {
    this.content.edit(edits);
    if (/^\s|\s$/.test(applyEdits(this.text, edits)))
      this.splices.replace(this.bracketAt, this.bracketAt + 1, ' xml:space="preserve">');
  }
}

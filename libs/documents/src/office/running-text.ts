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
const MAX_LABEL_LENGTH = 40;

export interface TextSink {
  /** Returns true to take a finished paragraph for itself. */
  claims(paragraph: EditableText, element: XmlElement): boolean;
  inspect(text: EditableText, about: About): void;
  inspectCode(code: EditableText): void;
}

interface OpenTable {
  table: Table;
  row: Cell[];
  rowNumber: number;
  column: number;
  span: number;
  paragraphs: EditableText[];
}

/** Joins runs into paragraphs, and paragraphs into table cells, in Word, DrawingML and spreadsheet strings alike. */
export class RunningText {
  /** A stack, since a text box puts paragraphs inside a paragraph. */
  private readonly paragraphs: Array<Record<Stream, EditableText[]>> = [];
  private readonly tables: OpenTable[] = [];
  private label?: string;

  constructor(
    private readonly splices: Splices,
    private readonly place: Place,
    private readonly sink: TextSink,
  ) {}

  open(element: XmlElement): void {
    const { local } = element;
    const table = this.tables.at(-1);
    if (PARAGRAPHS.has(local)) this.paragraphs.push({ shown: [], deleted: [], code: [] });
    else if (local === 'fldChar') this.endCode();
    else if (local === 'tbl') {
      const table = new Table((text, about) => this.sink.inspect(text, about));
      this.tables.push({ table, row: [], rowNumber: 1, column: 1, span: 1, paragraphs: [] });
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
    this.add(streamOf(parent, stream), keepsSpaces ? content : new Run(content, this.splices, parent.end - 1));
    return true;
  }

  close(element: XmlElement): void {
    const { local, start, end } = element;
    const character = CHARACTERS.get(local);
    const table = this.tables.at(-1);
    if (character && /^[rp]$/.test(element.parent?.local ?? '')) {
      // A value's line breaks stay, and so does the layout. Its hyphens go with it.
      const edit = () => character === '-' && this.splices.replace(start, end, '');
      this.add(streamOf(element, 'shown'), { text: character, edit });
    } else if (PARAGRAPHS.has(local)) {
      this.endParagraph(element);
    } else if (local === 'tc' && table) {
      const place = { ...this.place, row: table.rowNumber, column: table.column };
      table.row.push({ content: joined(table.paragraphs.splice(0)), column: table.column, place });
      table.column += table.span;
      table.span = 1;
    } else if (local === 'tr' && table) {
      table.table.addRow(table.row.splice(0));
      table.rowNumber++;
      table.column = 1;
    } else if (local === 'tbl') {
      this.tables.pop();
    }
  }

  private add(stream: Stream, piece: EditableText): void {
    const paragraph = this.paragraphs.at(-1);
    // Separate deletions are separate words.
    if (stream === 'shown' && paragraph?.deleted.length && paragraph.deleted.at(-1) !== GAP)
      paragraph.deleted.push(GAP);
    paragraph?.[stream].push(piece);
  }

  private endCode(): void {
    const code = this.paragraphs.at(-1)?.code.splice(0);
    if (code?.length) this.sink.inspectCode(joined(code));
  }

  private endParagraph(element: XmlElement): void {
    this.endCode();
    const { shown, deleted } = this.paragraphs.pop()!;
    const { place } = this;
    if (deleted.length > 0) this.sink.inspect(joined(deleted), { place });
    const paragraph = joined(shown);
    if (this.sink.claims(paragraph, element) || !paragraph.text) return;
    const cell = this.tables.at(-1)?.paragraphs;
    if (cell) cell.push(...(cell.length > 0 ? [fixed('\n')] : []), paragraph);
    else this.sink.inspect(paragraph, { place, contexts: this.label ? [this.label] : [] });
    this.label = paragraph.text.length <= MAX_LABEL_LENGTH && /:\s*$/.test(paragraph.text) ? paragraph.text : undefined;
  }
}

const GAP = fixed(' ');

function streamOf(element: XmlElement, usual: Stream): Stream {
  return usual === 'shown' && /^(?:del|moveFrom)$/.test(element.parent?.parent?.local ?? '') ? 'deleted' : usual;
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

import { applyEdits, type Edit, type EditableText, fixed, joined, type Range } from '../core/editable-text.js';
import type { Splices } from '../core/splices.js';
import { type Cell, Table } from '../core/table.js';
import type { About, Place, Rereading } from '../format.js';
import { attributeOf, type XmlElement } from '../xml/xml-parser.js';
import { CHARACTERS, PARAGRAPHS } from './markup-rules.js';
import { ParagraphLabels } from './paragraph-labels.js';

/** A paragraph holds three texts that interleave: what it shows, what was deleted from it, and its field codes. */
type Stream = 'shown' | 'deleted' | 'code';

const STREAMS = new Map<string, Stream>([
  ['t', 'shown'],
  ['delText', 'deleted'],
  ['instrText', 'code'],
  ['delInstrText', 'code'],
]);
const CONTROL_NAMES = new Set(['sdtPr alias', 'sdtPr tag', 'ffData name', 'ffData statusText']);
/** How much of a control is read under its names, and how much of a paragraph on each side of a deletion. */
const MAX_VALUE_LENGTH = 200;

export interface TextSink {
  /** Returns true to take a finished paragraph for itself. */
  claims(paragraph: EditableText, element: XmlElement): boolean;
  inspect(text: EditableText, about: About): void;
  inspectCode(code: EditableText): void;
}

interface OpenParagraph extends Record<Stream, EditableText[]> {
  shownLength: number;
  deletedLength: number;
  /** As it read before its tracked changes. */
  original: string;
  /** Each stretch of the deleted text, with where it begins in the original. */
  deletions: Array<Range & { at: number }>;
  /** The stretches of the shown text that fill controls. */
  controls: Array<Range & { contexts: string[] }>;
}

/** A content control or a form field, whose names say what it holds. */
interface OpenControl {
  names: string[];
  isField: boolean;
}

interface Reading {
  content: EditableText;
  rereadings: Rereading[];
}

interface OpenTable {
  table: Table;
  row: Cell[];
  rowNumber: number;
  column: number;
  span: number;
  /** The open cell's paragraphs, and what was deleted from them. */
  paragraphs: Reading[];
  deletions: Reading[];
}

/** Joins runs into paragraphs, and paragraphs into table cells, in Word, DrawingML and spreadsheet strings alike. */
export class RunningText {
  /** A stack, since a text box puts paragraphs inside a paragraph. */
  private readonly paragraphs: OpenParagraph[] = [];
  private readonly tables: OpenTable[] = [];
  /** By cell: its deleted text, which waits to be given the cell's headings. */
  private readonly deletions = new Map<Place | undefined, Reading[]>();
  private readonly labels = new ParagraphLabels();
  private control?: OpenControl;

  constructor(
    private readonly splices: Splices,
    private readonly place: Place,
    private readonly sink: TextSink,
  ) {}

  open(element: XmlElement): void {
    const { local } = element;
    const table = this.tables.at(-1);
    if (PARAGRAPHS.has(local))
      this.paragraphs.push({
        shown: [],
        deleted: [],
        code: [],
        shownLength: 0,
        deletedLength: 0,
        original: '',
        deletions: [],
        controls: [],
      });
    else if (local === 'fldChar') {
      this.endCode();
      if (this.control?.isField && attributeOf(element, 'fldCharType')?.text === 'end') this.control = undefined;
    } else if (local === 'sdtPr' || local === 'ffData') {
      this.control = { names: [], isField: local === 'ffData' };
    } else if (local === 'showingPlcHdr') this.control = undefined;
    else if (this.control && CONTROL_NAMES.has(`${element.parent?.local} ${local}`)) {
      this.control.names.push(attributeOf(element, 'val')?.text ?? '');
    } else if (local === 'tbl') {
      const inspect = (text: EditableText, about: About) => this.inspectCell(text, about);
      const table = new Table(inspect, inspect);
      this.tables.push({ table, row: [], rowNumber: 1, column: 1, span: 1, paragraphs: [], deletions: [] });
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
      this.control = undefined;
    } else if (local === 'tc' && table) {
      const place = { ...this.place, row: table.rowNumber, column: table.column };
      const shown = asLines(table.paragraphs.splice(0));
      const deletions = table.deletions.splice(0);
      const { content, rereadings } = shown.content.text.trim() ? shown : (deletions.shift() ?? shown);
      if (deletions.length > 0) this.deletions.set(place, deletions);
      table.row.push({
        content,
        column: table.column,
        place,
        rereadings: rereadings.length > 0 ? rereadings : undefined,
      });
      table.column += table.span;
      table.span = 1;
    } else if (local === 'tr' && table) {
      const row = table.row.splice(0);
      table.table.addRow(row);
      for (const { place } of row) this.inspectDeletions({ place });
      table.rowNumber++;
      table.column = 1;
    } else if (local === 'tbl') {
      this.tables.pop()?.table.end();
    }
  }

  private add(element: XmlElement, stream: Stream, piece: EditableText): void {
    const paragraph = this.paragraphs.at(-1);
    if (!paragraph) return;
    paragraph[stream].push(piece);
    if (stream === 'deleted') addDeleted(paragraph, piece.text);
    if (stream !== 'shown') return;
    // Separate deletions are separate words.
    if (paragraph.deleted.length > 0 && paragraph.deleted.at(-1) !== GAP) {
      paragraph.deleted.push(GAP);
      paragraph.deletedLength++;
    }
    if (!isWithin(element, /^(?:ins|moveTo)$/)) paragraph.original += piece.text;
    const start = paragraph.shownLength;
    const end = (paragraph.shownLength += piece.text.length);
    const [last, contexts] = [paragraph.controls.at(-1), this.control?.names];
    if (last && last.contexts === contexts) last.end = end;
    else if (contexts?.length) paragraph.controls.push({ start, end, contexts });
  }

  private inspectCell(text: EditableText, about: About): void {
    this.sink.inspect(text, about);
    this.inspectDeletions(about);
  }

  private inspectDeletions({ place, contexts }: About): void {
    for (const { content, rereadings } of this.deletions.get(place) ?? [])
      this.sink.inspect(content, { place, contexts, rereadings });
    this.deletions.delete(place);
  }

  private endCode(): void {
    const code = this.paragraphs.at(-1)?.code.splice(0);
    if (code?.length) this.sink.inspectCode(joined(code));
  }

  private endParagraph(element: XmlElement): void {
    this.endCode();
    const paragraph = this.paragraphs.pop()!;
    const { place, labels } = this;
    const table = this.tables.at(-1);
    if (paragraph.deleted.length > 0) {
      const { content, rereadings } = deletedFrom(paragraph);
      if (table) table.deletions.push({ content, rereadings });
      else this.sink.inspect(content, { place, contexts: labels.contextsOf(paragraph.original), rereadings });
    }
    const content = joined(paragraph.shown);
    if (this.sink.claims(content, element) || !content.text) return;
    const controls = paragraph.controls.filter(({ start, end }) => end - start <= MAX_VALUE_LENGTH);
    const contexts = labels.contextsOf(content.text);
    const rereadings = [...controls, ...labels.add(content.text)];
    if (table) table.paragraphs.push({ content, rereadings });
    else this.sink.inspect(content, { place, contexts, rereadings });
  }
}

function addDeleted(paragraph: OpenParagraph, text: string): void {
  const start = paragraph.deletedLength;
  const end = (paragraph.deletedLength += text.length);
  const last = paragraph.deletions.at(-1);
  if (last?.end === start) last.end = end;
  else paragraph.deletions.push({ start, end, at: paragraph.original.length });
  paragraph.original += text;
}

/** Alone, a deletion does not run into the words on either side. In its old place, it has its label. */
function deletedFrom({ deleted, deletions, original }: OpenParagraph): Reading {
  const rereadings = deletions.map(({ start, end, at }) => ({
    start,
    end,
    before: original.slice(Math.max(0, at - MAX_VALUE_LENGTH), at),
    after: original.slice(at + end - start, at + end - start + MAX_VALUE_LENGTH),
  }));
  return { content: joined(deleted.at(-1) === GAP ? deleted.slice(0, -1) : deleted), rereadings };
}

function asLines(paragraphs: readonly Reading[]): Reading {
  let length = 0;
  const rereadings = paragraphs.flatMap(({ content, rereadings }) => {
    const at = length;
    length += content.text.length + 1;
    return rereadings.map((each) => ({ ...each, start: at + each.start, end: at + each.end }));
  });
  return { content: joined(paragraphs.flatMap(({ content }) => [LINE_BREAK, content]).slice(1)), rereadings };
}

const LINE_BREAK = fixed('\n');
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

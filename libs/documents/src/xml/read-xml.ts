import { type FieldPath, isEmptyName, isNaming, labelFor, labelOfCell } from '@blotter/pii';
import { type EditableText, encoded, fixed, identifier, joined, slice } from '../core/editable-text.js';
import { inspectValue, uri } from '../core/encoded-content.js';
import type { Splices } from '../core/splices.js';
import { Table } from '../core/table.js';
import type { About, Format, Job } from '../format.js';
import { openTextFile } from '../text/text-file.js';
import {
  attributeOf,
  localName,
  type XmlAttribute,
  type XmlElement,
  type XmlHandler,
  XmlParser,
} from './xml-parser.js';

const FORMATTING = /^(?:b|i|u|s|q|em|strong|span|ph|sub|sup|tt|hi|font|emphasis|bold|italic|text|keyword|term|xref|a)$/;
const SCHEMA_ATTRIBUTE = /^(?:xmlns(?::|$)|xsi:|xml:(?:lang|space)$)/;
const DITA_REFERENCE = /^(?:id|keys|keyref|keyscope|conref|conrefend|conkeyref|href|copy-to)$/;
const DITA_MACHINERY = /^(?:class|domains|specializations|outputclass|format|scope|colname|colwidth|ditaarch:.*)$/;
const ROW = /^(?:tr|row|strow|sthead|table-row)$/i;
const CELL = /^(?:td|th|entry|stentry|cell|table-cell)$/i;
const ROW_GROUP = /^t(?:head|body|foot)$/i;
const TERM = /^(?:dt|term)$/;
/** Holds the text of whatever it stands in. */
const WRAPPER = /^(?:p|para|div|ul|ol|li)$/;
const MAX_ENTITY_LENGTH = 200;
/** Beyond this many children with no text between them, an element is a list of records and not a sentence. */
const MAX_INLINE_CHILDREN = 64;

/** A table cell, whose values wait for the end of the row, when their headings are known. */
interface OpenCell {
  column: number;
  span: number;
  text: string;
  values: Array<{ content: EditableText; about: About }>;
}

/** An open element, with the text that may yet turn out to be one sentence. */
interface Frame {
  path: string;
  field: FieldPath;
  contexts: string[];
  pieces: Array<{ content: EditableText; child?: About; formatting?: boolean; cell?: OpenCell }>;
  hasOwnText: boolean;
  holdsRecords: boolean;
  /** The label that a sibling gave this element. */
  given?: string;
  /** The label that the last child, such as `<key>` or `<dt>`, gives the next. */
  nextLabel?: string;
  /** The contexts of a child such as `<value>` that has no label yet. */
  unnamed?: string[];
  /** The cell that this element is, or is in. */
  cell?: OpenCell;
  /** A row's cells. */
  cells?: OpenCell[];
  table?: Table;
}

export const readXml: Format = (bytes, job) => read(bytes, job, false);
export const readDita: Format = (bytes, job) => read(bytes, job, true);

function read(bytes: Buffer, job: Job, isDita: boolean) {
  const { content, splices, write } = openTextFile(bytes, job);
  const { parser } = new XmlReader(splices, job, isDita);
  parser.write(content.text);
  parser.end();
  return write;
}

/** Contexts for a value, from its own name, its parent's, and what a sibling says that it is. */
function labelsFor(name?: string, parent?: string, describedAs?: string): string[] {
  if (name === undefined) return [];
  return isEmptyName(name) ? [describedAs, parent].filter((label) => label !== undefined) : [labelFor(name, parent)];
}

function addCell(row: OpenCell[], element: XmlElement): OpenCell {
  const last = row.at(-1);
  const span = Math.max(1, Number(attributeOf(element, 'colspan')?.text) || 1);
  const cell = { column: last ? last.column + last.span : 0, span, text: '', values: [] };
  row.push(cell);
  return cell;
}

/** `<key>SSN</key>` names the `<value>` before it, or else the element after it. */
function pairWithSibling(name: string, text: string, frame: Frame, parent: Frame): void {
  const { unnamed } = parent;
  parent.unnamed = isEmptyName(name) && !parent.holdsRecords && parent.pieces.length <= 1 ? frame.contexts : undefined;
  if (!isNaming(name) && !TERM.test(name)) return;
  const label = labelOfCell(text.trim()) && text.trim();
  if (label && unnamed) unnamed.push(label);
  else parent.nextLabel = label;
}

class XmlReader implements XmlHandler {
  readonly parser: XmlParser;
  private readonly frames: Frame[] = [];
  /** By column, for the row that is being closed. */
  private readonly rowContexts = new Map<number | undefined, readonly string[]>();

  constructor(
    private readonly splices: Splices,
    private readonly job: Job,
    private readonly isDita: boolean,
  ) {
    this.parser = new XmlParser(splices, this, job.limits.nesting);
  }

  open(element: XmlElement): void {
    const path = `${this.frames.at(-1)?.path ?? ''}/${element.name}`;
    const describedAs = ['name', 'key', 'type', 'label'].map((name) => attributeOf(element, name)?.text).find(Boolean);
    const parent = this.frames.at(-1);
    const inherits = WRAPPER.test(element.local) || FORMATTING.test(element.local) || isEmptyName(element.local);
    const given = parent?.nextLabel ?? (inherits ? parent?.given : undefined);
    // A term may have several definitions.
    if (parent && element.local !== 'dd') parent.nextLabel = undefined;
    const own = TERM.test(element.local) ? undefined : given;
    const contexts = labelsFor(element.local, element.parent?.local).concat(describedAs ?? [], own ?? []);
    const cell = parent?.cells && CELL.test(element.local) ? addCell(parent.cells, element) : parent?.cell;
    const cells = ROW.test(element.local) ? [] : undefined;
    const field = { step: element.local, contexts: [describedAs ?? own ?? []].flat(), parent: parent?.field };
    this.frames.push({
      path,
      field,
      contexts,
      pieces: [],
      hasOwnText: false,
      holdsRecords: false,
      given: own,
      cell,
      cells,
    });
    this.searchName(element.name, element.start + 1, path);
    for (const attribute of element.attributes) {
      // In name="mobile" the name is a field's and not a person's.
      const isKey = attribute.name === 'name' && /^[a-z][\w.:-]*$/.test(attribute.value.text);
      const contexts = isKey ? [] : labelsFor(localName(attribute.name), element.local, describedAs);
      this.inspectAttribute(attribute, {
        place: { path: `${path}/@${attribute.name}` },
        contexts,
        field: { step: localName(attribute.name), parent: field },
      });
    }
  }

  text(content: EditableText): void {
    const frame = this.frames.at(-1)!;
    frame.hasOwnText ||= /\S/.test(content.text);
    frame.pieces.push({ content });
    if (frame.cell) frame.cell.text += content.text;
  }

  close(element: XmlElement, tagStart: number): void {
    const frame = this.frames.pop()!;
    const parent = this.frames.at(-1);
    if (!element.selfClosing) this.searchName(element.name, tagStart + 2, frame.path);
    const sentence = this.takeSentence(frame);
    const about = { place: { path: frame.path }, contexts: frame.contexts, field: frame.field };
    if (frame.cells?.length) this.closeRow(frame.cells, ROW_GROUP.test(element.parent?.local ?? '') ? -2 : -1);
    if (!parent) return sentence && inspectValue(sentence, this.job, about);

    if (sentence) pairWithSibling(element.local, sentence.text, frame, parent);
    const formatting = FORMATTING.test(element.local);
    if (sentence) parent.pieces.push({ content: sentence, child: about, formatting, cell: frame.cell });
    // An empty element, such as a line break, parts the words on either side.
    else parent.pieces.push({ content: fixed(' ') });
    if (!parent.hasOwnText && parent.pieces.length > MAX_INLINE_CHILDREN) {
      parent.holdsRecords = true;
      this.takeSentence(parent);
    }
  }

  aside(source: EditableText, kind: 'comment' | 'instruction' | 'doctype'): void {
    const place = { path: this.frames.at(-1)?.path ?? '/', part: kind };
    if (kind === 'doctype') return this.readDoctype(source, { place });
    const start = kind === 'comment' ? '<!--'.length : source.text.search(/\s|\?>/);
    const body = slice(source, start, source.text.length - (kind === 'comment' ? '-->' : '?>').length);
    const content = this.parser.decoded(encoded(body, (text) => text.replace(/-(?=-|$)|^-/g, '_')));
    const searchOnly = /^<\?xml-(?:model|stylesheet)/.test(source.text);
    this.job.inspect(content, { place, searchOnly });
  }

  /** `tableAt` says which of the open elements is the row's table. */
  private closeRow(cells: readonly OpenCell[], tableAt: number): void {
    const owner = this.frames.at(tableAt);
    this.rowContexts.clear();
    if (owner) {
      owner.table ??= new Table((_, { place, contexts }) => contexts && this.rowContexts.set(place?.column, contexts));
      owner.table.addRow(cells.map(({ column, text }) => ({ content: fixed(text.trim()), column, place: { column } })));
    }
    for (const { column, values } of cells) {
      for (const { content, about } of values) {
        const contexts = [...(about.contexts ?? []), ...(this.rowContexts.get(column) ?? [])];
        inspectValue(content, this.job, { ...about, contexts });
      }
    }
  }

  /** The element's text if it reads as one. Children that also mean something alone are inspected here. */
  private takeSentence(frame: Frame): EditableText | undefined {
    const pieces = frame.pieces.splice(0);
    const children = pieces.filter((piece) => piece.child);
    const isFormatted = !frame.holdsRecords && children.length > 0 && children.every((piece) => piece.formatting);
    const isSentence = frame.hasOwnText || isFormatted;
    for (const { content, child, formatting, cell } of children) {
      if (isSentence && formatting && (frame.hasOwnText || children.length === 1)) continue;
      if (cell) cell.values.push({ content, about: child! });
      else inspectValue(content, this.job, child!);
    }
    return isSentence ? joined(pieces.map((piece) => piece.content)) : undefined;
  }

  private inspectAttribute({ name, value, start }: XmlAttribute, about: About): void {
    this.searchName(name, start, about.place?.path);
    const isAddress = /^[a-z][a-z+.-]*:(?!:)\S+$/i.test(value.text) && !value.text.startsWith('data:');
    if (SCHEMA_ATTRIBUTE.test(name) || (this.isDita && DITA_MACHINERY.test(name))) {
      this.job.inspect(identifier(value), { ...about, searchOnly: true });
    } else if (this.isDita && DITA_REFERENCE.test(name) && !value.text.includes(':')) {
      // An id and the references to it hold the same words, so they get the same replacement.
      this.job.inspect(identifier(uri(value)), { ...about, searchOnly: true });
    } else if (isAddress && /^(?:href|src)$/.test(localName(name))) {
      this.job.inspect(uri(value), { place: about.place });
    } else {
      inspectValue(value, this.job, about);
    }
  }

  /** Data turned into XML may have a person as the name of an element. */
  private searchName(name: string, start: number, path?: string): void {
    if (!/[_.-]|[a-z][A-Z]/.test(name)) return;
    this.job.inspect(identifier(this.splices.at(start, name)), { place: { path }, searchOnly: true });
  }

  private readDoctype(source: EditableText, about: About): void {
    const pattern =
      /<!--(?<comment>[^]*?)-->|<\?(?<other>[^]*?)\?>|(?<before><!ENTITY\s+(?<name>\S+)\s+)?(?<quoted>"[^"]*"|'[^']*')/g;
    for (const match of source.text.matchAll(pattern)) {
      const { comment, before = '', name, quoted } = match.groups!;
      const start = match.index + (quoted ? before.length + 1 : comment === undefined ? 2 : 4);
      const end = match.index + match[0].length - (quoted ? 1 : comment === undefined ? 2 : 3);
      const value = this.parser.decoded(encoded(slice(source, start, end), (text) => text.replace(/%|--/g, '_')));
      const isIdentifier =
        !name && /(?:SYSTEM|PUBLIC|["'])\s+$/.test(source.text.slice(Math.max(0, start - 40), start - 1));
      if (name && value.text.length <= MAX_ENTITY_LENGTH) this.parser.entities.set(name, value.text);
      if (isIdentifier) this.job.inspect(identifier(value), { ...about, searchOnly: true });
      else this.job.inspect(value, { ...about, contexts: labelsFor(name) });
    }
  }
}

import { escapeUTF8 } from 'entities';
import { type Edit, type EditableText, encoded } from '../core/editable-text.js';
import { PackedNumbers, PackedStrings } from '../core/packed.js';
import type { Splices } from '../core/splices.js';
import type { XmlElement } from '../xml/xml-parser.js';
import { Run } from './running-text.js';

const UNUSED = 0;
const UNEDITED = 1;

/** A workbook's table of strings. Nearly all are one plain run, and are kept as no more than their text and offset. */
export class SharedStrings {
  private readonly texts = new PackedStrings();
  /** Twice the offset, plus one if the element preserves spaces. */
  private readonly offsets = new PackedNumbers();
  /** Whether a cell uses the string, or else a checksum of its last edit. */
  private readonly states = new PackedNumbers();
  private readonly others = new Map<number, EditableText>();
  private splices?: Splices;
  /** The text of the string being read, if it stands in the source just as it reads. */
  private plain?: { start: number; length: number; keepsSpaces: boolean };

  notePlainText(content: EditableText, element: XmlElement): void {
    this.plain = { start: element.end, length: content.text.length, keepsSpaces: element.attributes.length > 0 };
  }

  notePlainEnd(end: number): void {
    if (this.plain && this.plain.start + this.plain.length !== end) this.plain = undefined;
  }

  add(string: EditableText, splices: Splices): void {
    const plain = this.plain?.length === string.text.length ? this.plain : undefined;
    this.plain = undefined;
    this.splices = splices;
    if (!plain) this.others.set(this.texts.length, string);
    this.texts.push(plain ? string.text : '');
    this.offsets.push(plain ? plain.start * 2 + Number(plain.keepsSpaces) : 0);
    this.states.push(UNUSED);
  }

  /** Many cells may show one string, and each is inspected under its own heading. Their edits are mostly the same. */
  use(index: number): EditableText | undefined {
    if (!(Number.isInteger(index) && index >= 0 && index < this.texts.length)) return undefined;
    if (this.states.at(index) === UNUSED) this.states.set(index, UNEDITED);
    const text = this.others.get(index)?.text ?? this.texts.at(index);
    return { text, edit: (edits) => this.edit(index, text, edits) };
  }

  *unused(): Generator<EditableText> {
    for (let index = 0; index < this.texts.length; index++)
      if (this.states.at(index) === UNUSED) yield this.use(index)!;
  }

  private edit(index: number, text: string, edits: readonly Edit[]): void {
    const checksum = 2 + edits.reduce((sum, { start, end }) => (sum * 31 + start * 1009 + end) % 2 ** 30, 0);
    if (this.states.at(index) === checksum) return;
    this.states.set(index, checksum);
    const [splices, offset] = [this.splices!, this.offsets.at(index) >>> 1];
    const plain = encoded(splices.at(offset, text), escapeUTF8);
    (this.others.get(index) ?? (this.offsets.at(index) & 1 ? plain : new Run(plain, splices, offset - 1))).edit(edits);
  }
}

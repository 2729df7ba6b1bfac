import { type EditableText, encoded, fixed, identifier, joined, slice } from '../core/editable-text.js';
import { inspectValue, uri } from '../core/encoded-content.js';
import { labelsFor } from '../core/labels.js';
import type { Splices } from '../core/splices.js';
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
const MAX_ENTITY_LENGTH = 200;
/** Beyond this many children with no text between them, an element is a list of records and not a sentence. */
const MAX_INLINE_CHILDREN = 64;

/** An open element, with the text that may yet turn out to be one sentence. */
interface Frame {
  path: string;
  contexts: string[];
  pieces: Array<{ content: EditableText; child?: About; formatting?: boolean }>;
  hasOwnText: boolean;
  holdsRecords: boolean;
}

export const readXml: Format = (bytes, job) => read(bytes, job, false);
export const readDita: Format = (bytes, job) => read(bytes, job, true);

function read(bytes: Buffer, job: Job, isDita: boolean) {
  const { content, splices, write } = openTextFile(bytes);
  const { parser } = new XmlReader(splices, job, isDita);
  parser.write(content.text);
  parser.end();
  return write;
}

class XmlReader implements XmlHandler {
  readonly parser: XmlParser;
  private readonly frames: Frame[] = [];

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
    const contexts = labelsFor(element.local, element.parent?.local).concat(describedAs ?? []);
    this.frames.push({ path, contexts, pieces: [], hasOwnText: false, holdsRecords: false });
    this.searchName(element.name, element.start + 1, path);
    for (const attribute of element.attributes) {
      // In name="mobile" the name is a field's and not a person's.
      const isKey = attribute.name === 'name' && /^[a-z][\w.:-]*$/.test(attribute.value.text);
      const contexts = isKey ? [] : labelsFor(localName(attribute.name), element.local, describedAs);
      this.inspectAttribute(attribute, { place: { path: `${path}/@${attribute.name}` }, contexts });
    }
  }

  text(content: EditableText): void {
    const frame = this.frames.at(-1)!;
    frame.hasOwnText ||= /\S/.test(content.text);
    frame.pieces.push({ content });
  }

  close(element: XmlElement, tagStart: number): void {
    const frame = this.frames.pop()!;
    const parent = this.frames.at(-1);
    if (!element.selfClosing) this.searchName(element.name, tagStart + 2, frame.path);
    const sentence = this.takeSentence(frame);
    const about = { place: { path: frame.path }, contexts: frame.contexts };
    if (!parent) return sentence && inspectValue(sentence, this.job, about);

    const formatting = FORMATTING.test(element.local);
    if (sentence) parent.pieces.push({ content: sentence, child: about, formatting });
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

  /** The element's text if it reads as one. Children that also mean something alone are inspected here. */
  private takeSentence(frame: Frame): EditableText | undefined {
    const pieces = frame.pieces.splice(0);
    const children = pieces.filter((piece) => piece.child);
    const isFormatted = !frame.holdsRecords && children.length > 0 && children.every((piece) => piece.formatting);
    const isSentence = frame.hasOwnText || isFormatted;
    for (const { content, child, formatting } of children) {
      if (!isSentence || !formatting || (!frame.hasOwnText && children.length > 1))
        inspectValue(content, this.job, child!);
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

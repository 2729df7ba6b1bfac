import { decodeHTMLStrict, escapeUTF8 } from 'entities';
import { SaxesParser } from 'saxes';
import { type Edit, type EditableText, encoded, type Range, unescaped } from '../core/editable-text.js';
import type { Splices } from '../core/splices.js';
import { corrupt, tooLarge } from '../document-error.js';

const REFERENCE = /&[^\s&;]+;/g;

/** The range runs from the name to the closing quote. */
export interface XmlAttribute extends Range {
  name: string;
  value: EditableText;
}

/** The range covers the start tag, and once the element has closed, all of it. */
export interface XmlElement extends Range {
  name: string;
  /** The name without its prefix. */
  local: string;
  attributes: XmlAttribute[];
  parent?: XmlElement;
  selfClosing: boolean;
}

export interface XmlHandler {
  open(element: XmlElement): void;
  text(content: EditableText, parent: XmlElement): void;
  /** `tagStart` is where its end tag begins. */
  close(element: XmlElement, tagStart: number): void;
  /** A comment, a processing instruction or the document type, as it stands in the source. */
  aside(source: EditableText, kind: 'comment' | 'instruction' | 'doctype'): void;
}

export function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

export function attributeOf(element: XmlElement | undefined, local: string): EditableText | undefined {
  return element?.attributes.find(({ name }) => localName(name) === local)?.value;
}

/** Reads XML in chunks and hands over each piece of text with its place in the source. Loads nothing external. */
export class XmlParser {
  /** The document's own entities. They are expanded one level only, so they cannot multiply. */
  readonly entities = new Map<string, string>();
  private readonly parser = new SaxesParser();
  /** The source from `windowStart` on, which reaches back to the end of the last markup. */
  private window = '';
  private windowStart = 0;
  private markupEnd = 0;
  private current?: XmlElement;
  private attributes: XmlAttribute[] = [];
  private depth = 0;

  constructor(
    private readonly splices: Splices,
    private readonly handler: XmlHandler,
    maxDepth: number,
  ) {
    const { parser } = this;
    // Entities may be declared in a DTD that is never loaded.
    parser.ENTITIES = new Proxy({}, { get: () => '' });
    parser.on('error', () => {
      throw corrupt('XML', `it is not well-formed at line ${parser.line}, column ${parser.column}`);
    });
    parser.on('attribute', ({ name }) => this.addAttribute(name));
    parser.on('opentag', ({ name, isSelfClosing }) => {
      if (++this.depth > maxDepth) throw tooLarge('levels of nesting', maxDepth);
      const { attributes, current: parent } = this;
      const start = this.takeMarkup();
      const end = this.markupEnd;
      this.attributes = [];
      this.current = { name, local: localName(name), attributes, parent, start, end, selfClosing: isSelfClosing };
      handler.open(this.current);
    });
    parser.on('closetag', () => {
      const element = this.current!;
      const tagStart = element.selfClosing ? element.start : this.takeMarkup();
      element.end = this.markupEnd;
      this.current = element.parent;
      this.depth--;
      handler.close(element, tagStart);
    });
    parser.on('cdata', () => {
      const body = this.sourceAt(this.takeMarkup() + '<![CDATA['.length, this.markupEnd - ']]>'.length);
      handler.text(
        encoded(body, (text) => text.replaceAll('>', ']]><![CDATA[>')),
        this.current!,
      );
    });
    parser.on('xmldecl', () => void this.takeMarkup());
    // The parser reports a comment before it has read the final bracket.
    parser.on('comment', () => handler.aside(this.sourceAt(this.takeMarkup(1), this.markupEnd), 'comment'));
    parser.on('processinginstruction', () =>
      handler.aside(this.sourceAt(this.takeMarkup(), this.markupEnd), 'instruction'),
    );
    parser.on('doctype', () => handler.aside(this.sourceAt(this.takeMarkup(), this.markupEnd), 'doctype'));
    // So many handlers turn the parser into a hash table for V8, at a third of the speed. As a prototype it is made fast.
    void (Object.create(parser) as SaxesParser).line;
  }

  write(chunk: string): void {
    const read = Math.min(this.markupEnd - this.windowStart, this.window.length);
    this.window = this.window.slice(read) + chunk;
    this.windowStart += read;
    this.parser.write(chunk);
  }

  end(): void {
    this.parser.close();
  }

  /** Source text as a reader sees it: references are decoded, and replacements escaped. */
  decoded(source: EditableText): EditableText {
    return new Characters(source, this.entities);
  }

  private sourceAt(start: number, end: number): EditableText {
    const text = this.window.slice(start - this.windowStart, end - this.windowStart);
    // A slice keeps its whole chunk alive, so a few that are kept would hold all of a large part. This makes a copy.
    return this.splices.at(start, ` ${text}`.slice(1));
  }

  /** Hands over the text before the markup that has just been read, and returns where that markup starts. */
  private takeMarkup(unread = 0): number {
    const start = this.window.indexOf('<', this.markupEnd - this.windowStart) + this.windowStart;
    if (start > this.markupEnd && this.current) {
      this.handler.text(this.decoded(this.sourceAt(this.markupEnd, start)), this.current);
    }
    this.markupEnd = this.parser.position + unread;
    return start;
  }

  private addAttribute(name: string): void {
    const { window, windowStart } = this;
    const end = this.parser.position;
    const closingQuote = end - windowStart - 1;
    const openingQuote = window.lastIndexOf(window[closingQuote]!, closingQuote - 1);
    const value = this.decoded(this.sourceAt(windowStart + openingQuote + 1, end - 1));
    this.attributes.push({ name, value, start: windowStart + window.lastIndexOf(name, openingQuote), end });
  }
}

// A class, since nearly all text has no reference and is never edited, and so should cost little.
class Characters implements EditableText {
  readonly text: string;

  constructor(
    private readonly source: EditableText,
    private readonly entities: ReadonlyMap<string, string>,
  ) {
    this.text = source.text.includes('&') ? this.view().text : source.text;
  }

  edit(edits: readonly Edit[]): void {
    this.view().edit(edits);
  }

  private view(): EditableText {
    const decode = (reference: string) => this.entities.get(reference.slice(1, -1)) ?? decodeHTMLStrict(reference);
    return unescaped(encoded(this.source, escapeUTF8), REFERENCE, decode);
  }
}

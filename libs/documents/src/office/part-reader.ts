import { type EditableText, overwrite, type Range, slice } from '../core/editable-text.js';
import { withoutEncodedWords } from '../core/encoded-content.js';
import { Splices } from '../core/splices.js';
import { inspectAuthor } from '../core/authors.js';
import { corrupt } from '../document-error.js';
import type { About, Job, Place } from '../format.js';
import { localName, type XmlAttribute, type XmlElement, type XmlHandler } from '../xml/xml-parser.js';
import { ChartNumbers } from './chart-numbers.js';
import { inspectFieldCode, inspectFormula } from './formulas.js';
import * as rules from './markup-rules.js';
import type { Names } from './names.js';
import { STYLE_PARTS } from './part-kinds.js';
import { RunningText, type TextSink } from './running-text.js';
import { isGivenStyleName, isPersonalFont, withoutStockWords } from './style-names.js';

const AUTHOR = 'Author';
/** Of values that no rule knows: those that may be a sentence, a name, an address or a formatted number. */
const MAY_BE_TEXT = /\p{L}{2}[.,:]? +[\p{L}\d]|\w@\w|\b\d{3}[-.) ]+\d{2,3}[-. ]\d{4}\b/u;
const DEFAULT_SHAPE_NAME = /^\p{Lu}[\p{L} -]* \d{1,4}$/u;
const HOME_FOLDER = /(?<=[\\/](?:Users|home|Documents and Settings)[\\/]+)[^\\/]+(?=[\\/])/i;

export interface PartContext {
  job: Job;
  names: Names;
  kind: string;
  place: Place;
  /** The ids of the relationships whose targets are gone, or may yet turn out to be unreadable. */
  doubtful: ReadonlySet<string>;
}

/** Offers text, along with any percent-encoded address and any user's folder in it. */
export function inspectText(job: Job, content: EditableText, about: About): void {
  const rest = withoutEncodedWords(content, job, about);
  const user = HOME_FOLDER.exec(content.text);
  if (!user) return job.inspect(rest, about);
  const folder = { start: user.index, end: user.index + user[0].length, contexts: ['username'] };
  if (rest !== content)
    job.inspect(slice(content, folder.start, folder.end), { place: about.place, contexts: folder.contexts });
  job.inspect(rest, { ...about, rereadings: [folder, ...(about.rereadings ?? [])] });
}

/** Reads one XML part of an Office file. */
export class PartReader implements XmlHandler, TextSink {
  readonly splices = new Splices();
  protected readonly job: Job;
  protected readonly names: Names;
  protected readonly about: About;
  private readonly runningText: RunningText;
  private readonly chartNumbers = new ChartNumbers();
  private readonly removals: Range[] = [];
  private readonly referrers: Array<{ id: string; range: Range }> = [];
  private animations?: XmlElement;

  constructor(private readonly context: PartContext) {
    ({ job: this.job, names: this.names } = context);
    this.about = { place: context.place, searchOnly: STYLE_PARTS.has(context.kind) };
    this.runningText = new RunningText(this.splices, context.place, this);
  }

  open(element: XmlElement): void {
    const removedAs = rules.REMOVED_ELEMENTS.get(element.local);
    if (removedAs) {
      this.job.removed(removedAs);
      this.removals.push(rules.removedWith(element));
    }
    if (element.local === 'timing') this.animations = element;
    this.runningText.open(element);
    this.chartNumbers.open(element);
    for (const attribute of element.attributes) this.attribute(attribute, element);
  }

  text(content: EditableText, parent: XmlElement): void {
    if (this.runningText.text(content, parent) || !content.text.trim()) return;
    const { local } = parent;
    if (rules.AUTHOR_ELEMENTS.has(local)) {
      // Excel ties a note to its threaded comment by an author of this form.
      if (!content.text.startsWith('tc={')) this.blankAuthor(content);
    } else if (/^(?:f|[Ff]ormula\d?|\w+Formula|definedName|Fmla\w+)$/.test(local)) {
      inspectFormula(content, this.job, this.names, this.about);
    } else if (/^[-\d.E]+$/i.test(content.text) && rules.TEXT_ELEMENTS.has(local)) {
      const { shown, isDate } = this.chartNumbers.read(content);
      this.job.inspect(shown, { ...this.about, searchOnly: !isDate });
    } else if (local === 'formatCode') {
      this.chartNumbers.formatCode = content.text;
    } else if (rules.TEXT_ELEMENTS.has(local) || MAY_BE_TEXT.test(content.text)) {
      this.inspect(content, this.about);
    }
  }

  close(element: XmlElement, _tagStart: number): void {
    this.runningText.close(element);
  }

  aside(source: EditableText, kind: string): void {
    if (kind === 'doctype') throw corrupt('Office file', 'a part declares a document type');
    if (!source.text.startsWith('<?mso-')) overwrite(source, '');
  }

  claims(_paragraph: EditableText, _element: XmlElement): boolean {
    return false;
  }

  inspect(content: EditableText, about: About): void {
    inspectText(this.job, content, about);
  }

  inspectCode(code: EditableText): void {
    inspectFieldCode(code, this.job, this.names, this.about);
  }

  /** Takes out the marked elements, and those that refer to a relationship which is gone. */
  finish(isGone: (id: string) => boolean): void {
    const orphans = this.referrers.filter(({ id }) => isGone(id)).map(({ range }) => range);
    // An animation of a shape or a film that is no longer there makes PowerPoint ask for a repair.
    const lostShape = orphans.some((range) =>
      /^(?:graphicFrame|\w+File|controls|AlternateContent)$/.test((range as XmlElement).local),
    );
    if (this.animations && lostShape) orphans.push(this.animations);
    for (const { start, end } of [...this.removals, ...orphans]) this.splices.replace(start, end, '');
  }

  protected attribute(attribute: XmlAttribute, element: XmlElement): void {
    const { name, value } = attribute;
    const local = localName(name);
    if (rules.REMOVED_ATTRIBUTES.has(local)) {
      this.removals.push(attribute);
    } else if (name !== local && this.context.doubtful.has(value.text) && !name.startsWith('w:')) {
      const range = rules.OPTIONAL_REFERRERS.has(element.local) ? attribute : rules.removedWith(element);
      this.referrers.push({ id: value.text, range });
    } else if (rules.isAuthorAttribute(element.local, local)) {
      this.blankAuthor(value);
    } else if (local === 'instr') {
      this.inspectCode(value);
    } else if ((element.local === 'bookmarkStart' && local === 'name') || name === 'w:anchor') {
      this.names.use('bookmark', value);
    } else if (isGivenStyleName(element, local)) {
      const content = element.local === 'name' ? this.names.styles.declare(element.parent!, value) : value;
      this.inspect(withoutStockWords(content), { place: this.about.place });
    } else if (name === 'w:val' && this.names.styles.use(element, value, this.context.kind.startsWith('styles'))) {
      // It is renamed with its style.
    } else if (isPersonalFont(element, local, value.text)) {
      this.names.use('font', value);
    } else if (rules.isTextAttribute(element.local, local)) {
      // The label of a list's items is shown, though it is kept with the styles.
      this.inspect(value, {
        place: this.about.place,
        searchOnly: this.about.searchOnly && element.local !== 'lvlText',
      });
    } else if (rules.isGivenName(element, local) || (MAY_BE_TEXT.test(value.text) && !isMachinery(name, element))) {
      this.inspect(value, {
        ...this.about,
        searchOnly: local === 'name' ? this.isStockName(value.text, element) : this.about.searchOnly,
      });
    }
  }

  private isStockName(name: string, element: XmlElement): boolean {
    if (DEFAULT_SHAPE_NAME.test(name)) return true;
    const isTemplate = element.local === 'theme' || /Layout|Master/.test(this.context.kind);
    return isTemplate ? !rules.mayNamePerson(name) : !!this.about.searchOnly;
  }

  private blankAuthor(author: EditableText): void {
    if (!author.text || author.text === AUTHOR) return;
    inspectAuthor(this.job, author.text, this.context.place);
    this.job.removed('authors');
    overwrite(author, AUTHOR);
  }
}

function isMachinery(attribute: string, element: XmlElement): boolean {
  const isStyleOrFont = rules.MACHINE_ELEMENTS.has(element.local);
  return attribute.startsWith('xmlns') || rules.MACHINE_ATTRIBUTES.has(localName(attribute)) || isStyleOrFont;
}

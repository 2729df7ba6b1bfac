import { setOf } from '../core/patterns.js';
import type { XmlElement } from '../xml/xml-parser.js';

/** What the elements and attributes of Word, Excel and PowerPoint mean for redaction, by their names without prefix. */

export const PARAGRAPHS = setOf('p si is text');

/** Elements that stand for a character in a run of text. */
export const CHARACTERS = new Map([
  ['tab', '\t'],
  ['ptab', '\t'],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
]);

/** Second copies, opaque data and paths, with how the report describes them. */
export const REMOVED_ELEMENTS = new Map([
  ['dataBinding', 'custom properties and data'],
  ['docVars', 'custom properties and data'],
  ['mailMerge', 'data connections'],
  ['absPath', 'the folder path'],
  ['fileSharing', 'authors'],
  ['presenceInfo', 'authors'],
  ['sheetDataSet', 'cached copies of linked workbooks'],
  ['rPh', 'phonetic readings'],
  ['dateGroupItem', 'filters by date'],
  ['signatureline', 'digital signatures'],
  ...[...setOf('pivotSource slicer timeslicer')].map(
    (name) => [name, 'pivot caches and slicers (pivot tables stay as plain cells)'] as const,
  ),
  ...[...setOf('binData fldData ink')].map((name) => [name, 'parts that cannot be inspected'] as const),
]);

export const REMOVED_ATTRIBUTES = setOf(
  'gfxdata equationxml fullDate securityDescriptor tableType queryTableFieldId connectionId',
);

/** For an element that cannot stand alone or leave its parent empty: the ancestor that goes with it. */
const REMOVED_WITH = new Map(
  Object.entries({
    absPath: 'AlternateContent',
    contentPart: 'twoCellAnchor oneCellAnchor AlternateContent',
    slicer: 'twoCellAnchor oneCellAnchor absoluteAnchor',
    timeslicer: 'twoCellAnchor oneCellAnchor absoluteAnchor',
    dateGroupItem: 'filterColumn',
    oleObj: 'graphicFrame',
    oleObject: 'oleObjects',
    control: 'controls',
    pivotCache: 'pivotCaches',
    customPr: 'customProperties',
    snd: 'sndAc',
    sndTgt: 'timing',
    regular: 'embeddedFontLst',
    bold: 'embeddedFontLst',
    italic: 'embeddedFontLst',
    boldItalic: 'embeddedFontLst',
  }).map(([name, ancestors]) => [name, setOf(ancestors)]),
);

export function removedWith(element: XmlElement): XmlElement {
  let widest = element;
  for (let ancestor = element.parent; ancestor; ancestor = ancestor.parent) {
    if (ancestor.local === 'ext') return ancestor;
    if (REMOVED_WITH.get(element.local)?.has(ancestor.local)) widest = ancestor;
  }
  return widest;
}

/** Elements that are fine without the part that they refer to. */
export const OPTIONAL_REFERRERS = setOf('pageSetup blip imagedata fill');

export const AUTHOR_ELEMENTS = setOf('creator lastModifiedBy author');
const PEOPLE = setOf('cmAuthor author person');

export function isAuthorAttribute(element: string, attribute: string): boolean {
  if (PEOPLE.has(element)) return /^(?:name|displayName|initials|userId)$/.test(attribute);
  return /^(?:author|initials|ed|user)$/.test(attribute);
}

/** Elements outside paragraphs whose text people write. */
export const TEXT_ELEMENTS = setOf(
  'title subject description keywords category contentStatus identifier text t v pt div font',
);

const TEXT_ATTRIBUTES =
  setOf(`descr alt title tooltip tip display displayText string prompt promptTitle error errorTitle
  comment totalsRowLabel altText altTextSummary lastValue text href`);
const TEXT_VALUES = setOf(
  'alias tag default listEntry helpText statusText tblCaption tblDescription attr filter customFilter lvlText',
);

const NAMED_BY_PEOPLE = setOf('cNvPr docPr section custShow cSld theme customWorkbookView scenario protectedRange');

const TWO_CAPITALS =
  /\p{Lu}\p{Ll}+ (?!Slide|Content|Header|Only|Text|Title|Layout|Theme|Design|Placeholder|Number|Caption|Picture)\p{Lu}\p{Ll}/u;

/** Among the stock names of themes, layouts and their shapes, one that may be a person's. */
export const mayNamePerson = (name: string): boolean => TWO_CAPITALS.test(name);

export function isGivenName({ local, parent }: XmlElement, attribute: string): boolean {
  return local === 'name'
    ? /^(?:ffData|docPartPr)$/.test(parent?.local ?? '')
    : attribute === 'name' && NAMED_BY_PEOPLE.has(local);
}

export function isTextAttribute(element: string, attribute: string): boolean {
  if (attribute === 'val' || attribute === 'value') return TEXT_VALUES.has(element) || element === 'listItem';
  return TEXT_ATTRIBUTES.has(attribute);
}

/** Geometry, ranges, fonts and ids: never text, and harmful to change. */
export const MACHINE_ATTRIBUTES =
  setOf(`uri Ignorable Requires namespaceUri schemaLocation typeface panose ascii hAnsi cs eastAsia
  style fmla path eqn adj points coords wrapcoords connectlocs textboxrect ref sqref spans styleId`);
export const MACHINE_ELEMENTS = setOf(
  'font mathFont rFont rFonts altName sig lsdException rStyle pStyle tblStyle basedOn link next',
);

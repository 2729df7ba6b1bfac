import { setOf } from '../core/patterns.js';

/** What becomes of a part, by the kind of relationship that leads to it. A kind not listed here is removed. */

/** Read first and in this order, since other parts refer to the names, formats and strings that they declare. */
export const DECLARING_PARTS = [...setOf('styles stylesWithEffects officeDocument table externalLink sharedStrings')];

/** Fonts, colours and layouts. Their names are searched for found values, but are not shown to the detector. */
export const STYLE_PARTS =
  setOf(`styles stylesWithEffects theme themeOverride fontTable numbering webSettings tableStyles presProps viewProps
    chartStyle chartColorStyle diagramLayout diagramQuickStyle diagramColors calcChain sheetMetadata
    commentsExtended commentsIds commentsExtensible rdRichValueStructure rdRichValueTypes richStyles featurePropertyBag`);

export const XML_PARTS = new Set([
  ...DECLARING_PARTS,
  ...STYLE_PARTS,
  ...setOf(`core-properties settings header footer footnotes endnotes comments glossaryDocument
    chart chartEx chartUserShapes diagramData diagramDrawing drawing vmlDrawing
    worksheet chartsheet dialogsheet threadedComment person ctrlProp
    rdRichValue richValueRel rdArray rdSupportingPropertyBag rdSupportingPropertyBagStructure
    slide slideLayout slideMaster notesSlide notesMaster handoutMaster commentAuthors authors`),
]);

/** Files in their own right, which are redacted in turn. */
export const EMBEDDED_PARTS = setOf('image package aFChunk');

/** Addresses outside the file that are kept, redacted. */
export const LINKS = setOf(
  'hyperlink image oleObject externalLinkPath xlPathMissing xlLibrary xlStartup xlAlternateStartup',
);

const REMOVED: ReadonlyArray<[RegExp, string]> = [
  [/properties|customXml|customProperty|classification|^tags$/i, 'custom properties and data'],
  [/thumbnail/, 'the thumbnail'],
  [/printerSettings/, 'printer settings'],
  [/vba|macro|control|activeX|extensib|webextension/i, 'macros, controls and add-ins'],
  [/signature|origin/, 'digital signatures'],
  [/pivot|slicer|timeline/i, 'pivot caches and slicers (pivot tables stay as plain cells)'],
  [/connections|queryTable|xmlMaps|mailMerge|recipientData/, 'data connections'],
  [/audio|video|media/, 'audio and video'],
  [/oleObject/, 'OLE objects'],
  [/^font$/, 'embedded fonts'],
  [/people|revision|usernames|changesInfo/i, 'lists of editors and their changes'],
  [/attachedTemplate/, 'the path of the template'],
];

export function describeRemoved(kind: string): string {
  return REMOVED.find(([pattern]) => pattern.test(kind))?.[1] ?? 'parts that cannot be inspected';
}

const FOLDER = setOf(`word xl ppt docProps glossary theme charts diagrams drawings worksheets chartsheets
  dialogsheets tables media embeddings comments persons threadedComments externalLinks ctrlProps richData
  slides slideLayouts slideMasters notesSlides notesMasters handoutMasters`);
const STEM = setOf(`core document workbook presentation sheet drawing data layout quickStyle colors style
  metadata comment`);

/** A part's name may be a person's. Any but the name that Office would give it is replaced. */
export function neutralName(name: string, kind: string, serial: number): string {
  const folders = name.split('/');
  const [, stem = '', extension = ''] = /^(.*?)\d{0,4}(\.\w{1,5})?$/s.exec(folders.pop()!)!;
  const isUsual = (STEM.has(stem) || stem.toLowerCase() === kind.toLowerCase()) && folders.every((f) => FOLDER.has(f));
  return isUsual ? name : [...folders.filter((f) => FOLDER.has(f)), `${kind}_${serial}${extension}`].join('/');
}

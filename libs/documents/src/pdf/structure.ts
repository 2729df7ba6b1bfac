import {
  PDFArray,
  type PDFContext,
  type PDFDict,
  PDFHexString,
  type PDFObject,
  PDFRef,
  PDFString,
} from '@cantoo/pdf-lib';
import { inspectAuthor } from '../core/authors.js';
import { whole } from '../core/editable-text.js';
import { uri } from '../core/encoded-content.js';
import { corrupt } from '../document-error.js';
import type { Job } from '../format.js';
import { asDict, dictAt, get, isString, keepOnly, name, numberAt, textAt, textOf, walkObjects } from './objects.js';

const INHERITED = ['Resources', 'MediaBox', 'CropBox', 'Rotate'].map(name);
const CATALOG_KEYS = 'Type Pages Outlines PageLabels OCProperties PageLayout PageMode ViewerPreferences Lang';
export const PAGE_KEYS = 'Type MediaBox CropBox BleedBox TrimBox ArtBox Rotate UserUnit Group Annots';

/** Wherever they stand, these lead to metadata, scripts, files or other versions of a picture. */
const DROPPED_KEYS = /^(?:Metadata|PieceInfo|AA|JS|AF|EF|Thumb|Alternates|OPI|CIDSet|PTEX\..*)$/;
/** The strings that stay, redacted. Any other is dropped, unless a font or a colour space needs it. */
const TEXT_KEYS = new Map(
  Object.entries({ Title: 'bookmark', Contents: 'comment', URI: 'link', P: 'page label', Name: 'layer name' }),
);
const TECHNICAL_KEYS = /^(?:Registry|Ordering|Lang)$/;

/** The pages in order, each with what it inherits. */
export function listPages(catalog: PDFDict): PDFRef[] {
  const { context } = catalog;
  const pages: PDFRef[] = [];
  const branches = new Set<PDFDict>();
  const leaves = new Set<PDFDict>();
  const pending: Array<[node: PDFObject | undefined, parent?: PDFDict]> = [[catalog.get(name('Pages'))]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [ref, parent] = next;
    const node = asDict(context.lookup(ref));
    if (!node || branches.has(node)) throw corrupt('PDF', 'its list of pages is broken');
    for (const key of INHERITED) if (!node.has(key) && parent?.has(key)) node.set(key, parent.get(key)!);
    const kids = get(node, 'Kids');
    if (kids instanceof PDFArray) {
      branches.add(node);
      for (const kid of kids.asArray().reverse()) pending.push([kid, node]);
    } else {
      pages.push(ref instanceof PDFRef && !leaves.has(node) ? ref : context.register(node.clone()));
      leaves.add(node);
    }
  }
  return pages;
}

/** Leaves the catalog only what is understood, and the trailer only the catalog. */
export function stripCatalog(catalog: PDFDict, job: Job): void {
  const { context } = catalog;
  const info = asDict(context.lookup(context.trailerInfo.Info));
  inspectAuthor(job, textAt(info, 'Author'), { part: 'metadata' });
  const dropped = {
    'document metadata': info ?? get(catalog, 'Metadata'),
    attachments: dictAt(catalog, 'Names', 'EmbeddedFiles') ?? get(catalog, 'AF'),
    scripts: dictAt(catalog, 'Names', 'JavaScript') ?? get(dictAt(catalog, 'OpenAction'), 'JS') ?? get(catalog, 'AA'),
    'accessibility tags': get(catalog, 'StructTreeRoot'),
    'XFA form data': get(dictAt(catalog, 'AcroForm'), 'XFA'),
    'digital signatures': numberAt(dictAt(catalog, 'AcroForm'), 'SigFlags'),
  };
  for (const [what, present] of Object.entries(dropped)) if (present) job.removed(what);
  keepOnly(catalog, CATALOG_KEYS);
  context.trailerInfo = { Root: context.trailerInfo.Root };
}

/** Offers or drops every string outside the pages' content. */
export function inspectStrings(context: PDFContext, job: Job): void {
  const inspect = (string: PDFObject, part: string, put: (edited: PDFObject) => void) => {
    const encode = (text: string) =>
      part === 'link' ? PDFString.of(percentEscaped(text)) : PDFHexString.fromText(text);
    const content = whole(textOf(string), (edited) => put(encode(edited)));
    job.inspect(part === 'link' ? uri(content) : content, { place: { part } });
  };
  walkObjects(context, (container) => {
    if (container instanceof PDFArray) {
      if (textOf(container.lookup(0)) === 'Indexed') return;
      for (let index = 0; index < container.size(); index++) {
        const item = container.lookup(index);
        if (isString(item)) inspect(item, 'layer name', (edited) => container.set(index, edited));
      }
      return;
    }
    for (const key of container.keys()) {
      const value = container.lookup(key);
      const part = TEXT_KEYS.get(textOf(key));
      if (isString(value) && part) inspect(value, part, (edited) => container.set(key, edited));
      else if (isString(value) ? !TECHNICAL_KEYS.test(textOf(key)) : isDropped(container, textOf(key)))
        container.delete(key);
    }
  });
}

/** In a dictionary of resources or glyphs the keys are arbitrary names, and the values have been vetted. */
function isDropped(container: PDFDict, key: string): boolean {
  return DROPPED_KEYS.test(key) && (key.length > 2 || get(container, 'Type') !== undefined);
}

/** An address is ASCII, and these three characters would end or escape its string. */
function percentEscaped(address: string): string {
  return address.replace(/[^!-~]+|[()\\]/g, (text) =>
    Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}

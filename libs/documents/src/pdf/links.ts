import { PDFArray, type PDFDict, type PDFObject, type PDFRef } from '@cantoo/pdf-lib';
import { asDict, dictAt, get, isString, itemsOf, keepOnly, name, textAt, textOf } from './objects.js';

/** Where links and bookmarks lead. Named destinations become direct ones, so that the names can go. */
export class Links {
  private readonly named = new Map<string, PDFObject | undefined>();

  constructor(
    private readonly catalog: PDFDict,
    private readonly pages: ReadonlySet<PDFRef>,
  ) {
    const old = dictAt(catalog, 'Dests');
    for (const key of old?.keys() ?? []) this.named.set(textOf(key), old!.lookup(key));
    const nodes = new Set([dictAt(catalog, 'Names', 'Dests')]);
    for (const node of nodes) {
      for (const kid of itemsOf(get(node, 'Kids'))) nodes.add(asDict(kid));
      const pairs = itemsOf(get(node, 'Names'));
      for (let at = 0; at < pairs.length; at += 2) this.named.set(textOf(pairs[at]), pairs[at + 1]);
    }
  }

  /** A page of this document or a web address. Scripts and other actions lead nowhere. */
  targetOf(link: PDFDict): { Dest: PDFArray } | { A: PDFDict } | undefined {
    const action = dictAt(link, 'A');
    const URI = get(action, 'URI');
    if (isString(URI) && !/^\s*javascript:/i.test(textOf(URI))) return { A: link.context.obj({ S: 'URI', URI }) };
    let Dest = get(link, 'Dest') ?? (textAt(action, 'S') === 'GoTo' ? get(action, 'D') : undefined);
    if (textOf(Dest)) Dest = this.named.get(textOf(Dest));
    Dest = get(asDict(Dest), 'D') ?? Dest;
    // A page that was deleted from the tree must not come back through a link.
    return Dest instanceof PDFArray && this.pages.has(Dest.get(0) as PDFRef) ? { Dest } : undefined;
  }

  cleanBookmarks(): void {
    const items = new Set([dictAt(this.catalog, 'Outlines')]);
    for (const item of items) {
      if (!item) continue;
      const target = this.targetOf(item);
      keepOnly(item, 'Type Title Parent Prev Next First Last Count C F');
      for (const [key, value] of Object.entries(target ?? {})) item.set(name(key), value as PDFObject);
      for (const key of ['First', 'Last', 'Next', 'Prev', 'Parent']) items.add(dictAt(item, key));
    }
  }
}

import type { PDFContext, PDFDict, PDFRef } from '@cantoo/pdf-lib';
import { type Box } from '../core/geometry.js';
import { asDict, name, save } from './objects.js';

/** Pages that show one thing by itself, for PDFium to render. They follow the real pages in a copy that is only read. */
export class ScratchPages {
  private readonly refs: PDFRef[] = [];

  constructor(
    private readonly context: PDFContext,
    private readonly realPages: readonly PDFRef[],
  ) {}

  /** Returns the page's index in the copy. */
  add({ left, top, right, bottom }: Box, content: string, Resources?: PDFDict): number {
    const { context } = this;
    const Contents = context.register(context.stream(content));
    const page = context.obj({ Type: 'Page', MediaBox: [left, top, right, bottom], Contents, Resources });
    return this.realPages.length + this.refs.push(context.register(page)) - 1;
  }

  async saveCopy(): Promise<Buffer> {
    setPages(this.context, [...this.realPages, ...this.refs]);
    const copy = await save(this.context);
    setPages(this.context, this.realPages);
    return copy;
  }
}

/** Gives the document a new, flat page tree. */
export function setPages(context: PDFContext, pages: readonly PDFRef[]): void {
  const tree = context.register(context.obj({ Type: 'Pages', Kids: [...pages], Count: pages.length }));
  for (const page of pages) asDict(context.lookup(page))!.set(name('Parent'), tree);
  asDict(context.lookup(context.trailerInfo.Root))!.set(name('Pages'), tree);
}

import { type PDFContext, PDFInvalidObject, PDFParser } from '@cantoo/pdf-lib';
import { PageFlow } from '../core/layout/page-flow.js';
import { corrupt, tooLarge } from '../document-error.js';
import type { Format, Job } from '../format.js';
import { Canvases } from './canvas.js';
import { Erasures } from './erasures.js';
import { Links } from './links.js';
import { asDict, save } from './objects.js';
import { PdfImages } from './pdf-images.js';
import { PdfPage } from './pdf-page.js';
import { PdfiumDocument } from './pdfium.js';
import { Rasterizer } from './rasterize.js';
import { ScratchPages, setPages } from './scratch-pages.js';
import { inspectStrings, listPages, stripCatalog } from './structure.js';

/**
 * The file is first cut down to what its pages draw. PDFium then reads that copy, so that what is inspected is just
 * what will be written, and the values are taken out of the content streams glyph by glyph.
 */
export const readPdf: Format = async (bytes, job) => {
  const context = await parse(bytes, job);
  const catalog = asDict(context.lookup(context.trailerInfo.Root));
  if (!catalog) throw corrupt('PDF');
  const refs = listPages(catalog);
  if (refs.length === 0) throw corrupt('PDF', 'it has no pages');
  if (refs.length > job.limits.pages) throw tooLarge('pages', job.limits.pages);

  const scratch = new ScratchPages(context, refs);
  const canvases = new Canvases(context, job);
  const images = new PdfImages(context, scratch, job);
  const links = new Links(catalog, new Set(refs));
  const flow = new PageFlow(job);
  const shared = { job, flow, canvases, images, links, scratch };
  const pages = refs.map((ref, index) => new PdfPage(asDict(context.lookup(ref))!, index, shared));
  links.cleanBookmarks();
  stripCatalog(catalog, job);
  setPages(context, refs);
  inspectStrings(context, job);

  const copy = await scratch.saveCopy();
  await PdfiumDocument.use(copy, undefined, async (document) => {
    for (const page of pages) {
      await page.inspect(document);
      job.progress(page.index + 1, pages.length);
    }
  });
  flow.end();
  images.flow.end();

  return async () => {
    const toRasterize = await PdfiumDocument.use(copy, undefined, async (document) => {
      // A form may be drawn on many pages, so it changes only once all of them have been gone through.
      const erasures = new Erasures();
      const failed = pages.filter((page) => page.redact(document, erasures));
      erasures.applyAll();
      await images.write(document);
      return failed;
    });
    if (toRasterize.length > 0) {
      job.removed('the fonts and drawings of pages that became pictures');
      await PdfiumDocument.use(await save(context), undefined, async (document) => {
        const rasterizer = new Rasterizer(document, canvases);
        for (const { index, dict, blots } of toRasterize) await rasterizer.replace(index, dict, blots);
      });
    }
    return save(context);
  };
};

async function parse(bytes: Buffer, job: Job): Promise<PDFContext> {
  // Readers would repair it and show what is left, but pages may be missing.
  if (bytes.lastIndexOf('%%EOF') < Math.max(0, bytes.lastIndexOf('endobj'))) throw corrupt('PDF', 'its end is missing');
  const plain = await PdfiumDocument.use(bytes, job.password, (document) => {
    if (document.pageCount > job.limits.pages) throw tooLarge('pages', job.limits.pages);
    if (document.isEncrypted) job.removed('password protection');
    return document.plainCopy();
  });
  try {
    const context = await PDFParser.forBytesWithOptions(plain, Infinity).parseDocument();
    // pdf-lib would write back the bytes of an object that it cannot parse.
    for (const [ref, object] of context.enumerateIndirectObjects())
      if (object instanceof PDFInvalidObject) context.delete(ref);
    return context;
  } catch {
    throw corrupt('PDF');
  }
}

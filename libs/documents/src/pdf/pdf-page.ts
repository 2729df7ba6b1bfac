import { type PDFDict, PDFRawStream, type PDFRef } from '@cantoo/pdf-lib';
import { type Box, centreOf, contains, grown, invert, type Matrix, transformed } from '../core/geometry.js';
import type { Edit } from '../core/editable-text.js';
import type { PageFlow } from '../core/layout/page-flow.js';
import { wrappedLines } from '../core/layout/wrapped-lines.js';
import type { Job, Place } from '../format.js';
import { type InspectedPicture, inspectPicture, pictureKey } from '../image/inspect-picture.js';
import { blankOutside } from '../image/raster.js';
import { flattenAnnotations } from './annotations.js';
import { blotPage, indexByHeight } from './blot-page.js';
import type { Canvas, Canvases } from './canvas.js';
import type { Erasures } from './erasures.js';
import { coverFor, type FlatField, locateFields } from './fields.js';
import type { Links } from './links.js';
import { dictAt, get, itemsOf, keepOnly, name, streamText } from './objects.js';
import { layOut } from './page-layout.js';
import { type Blot, blotsFor, readPageText } from './page-text.js';
import type { PdfImages } from './pdf-images.js';
import type { PdfiumDocument, PdfiumPage } from './pdfium.js';
import { renderingSize } from './rasterize.js';
import type { ScratchPages } from './scratch-pages.js';
import { PAGE_KEYS } from './structure.js';
import { surveyPage } from './survey.js';

/** What the pages of one document share. */
export interface PageContext {
  job: Job;
  flow: PageFlow;
  canvases: Canvases;
  images: PdfImages;
  links: Links;
  scratch: ScratchPages;
}

/** A rendering that was read by OCR. */
interface Look {
  picture: InspectedPicture;
  toPage: Matrix;
}

export class PdfPage {
  readonly blots: Blot[] = [];
  private readonly place: Place;
  private readonly canvas: Canvas;
  private readonly marks: Box[];
  private readonly doubtful: Box[];
  private readonly opaque: boolean;
  private readonly placements: ReadonlyMap<PDFRef, Matrix>;
  private readonly outlinesPage?: number;
  private readonly fields: FlatField[];
  private readonly covers: Blot[] = [];
  private edits: readonly Edit[] = [];
  private outlines?: Look;
  private rendering?: Look;

  /** Rewrites the page with only what it draws. */
  constructor(
    readonly dict: PDFDict,
    readonly index: number,
    private readonly context: PageContext,
  ) {
    const { job, canvases, images, links, scratch } = context;
    this.place = { page: index + 1 };
    const resources = dictAt(dict, 'Resources')?.clone() ?? dict.context.obj({});
    const { overlay, marks, fields } = flattenAnnotations(dict, resources, links, job, this.place);
    const streams = itemsOf(get(dict, 'Contents')).filter((stream) => stream instanceof PDFRawStream);
    this.marks = marks;
    this.fields = fields;
    this.canvas = canvases.addPage(streams.map(streamText).join('\n'), overlay, resources);
    keepOnly(dict, PAGE_KEYS);
    dict.set(name('Type'), name('Page'));
    dict.set(name('Contents'), this.canvas.ref);
    dict.set(name('Resources'), this.canvas.resources);

    const { outlines, doubtful, opaque, placements } = surveyPage(this.canvas, canvases);
    this.doubtful = doubtful;
    this.opaque = opaque;
    this.placements = placements;
    if (outlines) this.outlinesPage = scratch.add(grown(outlines.area, 12), outlines.content);
    for (const canvas of this.canvas.family()) {
      for (const image of canvas.images) images.add(image);
      canvas.release();
    }
  }

  async inspect(document: PdfiumDocument): Promise<void> {
    const { job, images } = this.context;
    for (const ref of [...this.canvas.family()].flatMap(({ images }) => [...images]))
      await images.inspect(ref, this.placements.get(ref), document, this.place);
    const garbled = document.page(this.index, (page) => this.inspectText(page));
    if (this.outlinesPage !== undefined) this.outlines = await this.look(document, this.outlinesPage);
    // Where a look found anything, the page is a picture by now, and is read back as one.
    const areas = job.readingBack ? [] : this.doubtful.concat(garbled.map((box) => grown(box, 3)));
    if (areas.length > 0) this.rendering = await this.look(document, this.index, areas);
  }

  /** Blots out what was found. Returns whether the page must become a picture as well. */
  redact(document: PdfiumDocument, erasures: Erasures): boolean {
    const { job, canvases, images } = this.context;
    const isEdited = this.edits.length + this.covers.length > 0;
    const read = isEdited ? document.page(this.index, (page) => this.blotsForText(page)) : [];
    const seen = boxesOf(this.rendering).filter((box) => !read.some((blot) => contains(blot.box, centreOf(box))));
    const boxes = [...this.marks, ...boxesOf(this.outlines), ...seen];
    this.blots.push(...boxes.map((box): Blot => ({ box, origins: [], direction: [1, 0], label: '' })), ...read);

    const isErased = this.blots.length === 0 || blotPage(this.canvas, this.blots, canvases, erasures, images);
    for (const canvas of this.canvas.family()) canvas.release();
    const isAsked = job.rasterize === 'all' || (job.rasterize === 'edited' && this.blots.length > 0);
    return isAsked || this.opaque || !isErased || seen.length > 0;
  }

  /** Returns the areas where the text is garbled. */
  private inspectText(page: PdfiumPage): Box[] {
    const { place, context } = this;
    const { text, garbled } = readPageText(page);
    const layout = layOut(page, text);
    const { rereadings, unmatched } = locateFields(page, layout, this.fields);
    for (const field of unmatched) {
      const edit = (edits: readonly Edit[]) => void this.covers.push(coverFor(field, edits));
      context.job.inspect({ text: field.value, edit }, { place, contexts: field.contexts });
    }
    const pictures = [...this.placements].map(([ref, matrix]) => context.images.layOut(ref, matrix));
    context.flow.add({
      ...layout,
      place,
      rereadings: [...rereadings, ...wrappedLines(layout)],
      pictures,
      edit: this.editAt(layout.indexes),
    });
    return garbled;
  }

  private editAt(indexes: readonly number[]): (edits: readonly Edit[]) => void {
    return (edits) => {
      this.edits = edits.map(({ start, end, text }) => ({ start: indexes[start]!, end: indexes[end - 1]! + 1, text }));
    };
  }

  private blotsForText(page: PdfiumPage): Blot[] {
    const blots = this.edits.flatMap((edit) => blotsFor(page, edit));
    const near = indexByHeight(this.covers);
    for (const blot of blots) {
      const centre = centreOf(blot.box);
      if (near(centre).some(({ box }) => contains(box, centre))) blot.label = '';
    }
    return blots.concat(this.covers);
  }

  /** Reads a page by OCR, or only some areas of it. */
  private async look(document: PdfiumDocument, index: number, areas?: readonly Box[]): Promise<Look> {
    const { rendering, toPage } = document.page(index, (page) => {
      const size = renderingSize(page);
      return { rendering: page.render(...size, 1), toPage: page.pixelsToPage(...size) };
    });
    const raster = areas
      ? blankOutside(
          rendering,
          areas.map((area) => transformed(area, invert(toPage))),
        )
      : rendering;
    // A rendering is no picture of the file's, and is read whatever becomes of those.
    const job = { ...this.context.job, pictures: undefined };
    return {
      picture: await inspectPicture(job, pictureKey(raster.data), this.place, () => raster),
      toPage,
    };
  }
}

function boxesOf(look?: Look): Box[] {
  return look?.picture.boxes.map((box) => transformed(box, look.toPage)) ?? [];
}

import {
  PDFBool,
  type PDFContext,
  type PDFDict,
  PDFHexString,
  type PDFObject,
  PDFRawStream,
  PDFRef,
} from '@cantoo/pdf-lib';
import { boundsOf, type Box, sizeOf, toBox, toMatrix, transformed } from '../core/geometry.js';
import { inspectAuthor } from '../core/authors.js';
import { fixed } from '../core/editable-text.js';
import type { Job, Place } from '../format.js';
import { hexString, operands } from './content-parser.js';
import type { FlatField } from './fields.js';
import { HELVETICA } from './fonts.js';
import type { Links } from './links.js';
import { asDict, dictAt, get, itemsOf, keepOnly, name, numberAt, numbersOf, textAt } from './objects.js';

const HIDDEN_OR_NO_VIEW = 0b100010;
const PASSWORD_FIELD = 1 << 13;
const MAX_FIELD_DEPTH = 32;
/** Marks that a viewer draws from a few numbers. */
const SHAPES = /^(?:Highlight|Underline|StrikeOut|Squiggly|Square|Circle|Line)$/;

export interface Flattened {
  /** Draws the appearances, with the page's resources. */
  overlay: string;
  /** Marks for redaction that were never applied. */
  marks: Box[];
  fields: FlatField[];
}

/**
 * Makes what annotations and form fields show a part of the page, where it is redacted like the rest. Only links,
 * plain shapes and the text of comments stay annotations, and those are made anew.
 */
export function flattenAnnotations(page: PDFDict, resources: PDFDict, links: Links, job: Job, place: Place): Flattened {
  const { context } = page;
  const forms = dictAt(resources, 'XObject')?.clone() ?? context.obj({});
  const flattened: Flattened = { overlay: '', marks: [], fields: [] };
  const kept: PDFDict[] = [];

  for (const [index, annotation] of itemsOf(get(page, 'Annots')).map(asDict).entries()) {
    const subtype = textAt(annotation, 'Subtype');
    if (!annotation || subtype === 'Popup') continue;
    const Rect = numbersOf(get(annotation, 'Rect'));
    const box = toBox(Rect);
    if (subtype === 'Link') {
      const target = links.targetOf(annotation);
      if (target) kept.push(context.obj({ Type: 'Annot', Subtype: 'Link', Rect, Border: [0, 0, 0], ...target }));
      continue;
    }
    if (subtype === 'Redact') {
      const quads = numbersOf(get(annotation, 'QuadPoints'));
      for (let at = 0; at + 8 <= quads.length; at += 8) flattened.marks.push(quadBox(quads.slice(at, at + 8)));
      if (quads.length < 8) flattened.marks.push(box);
      continue;
    }

    const isField = subtype === 'Widget';
    job.removed(
      subtype === 'FileAttachment'
        ? 'attachments'
        : isField
          ? 'form fields (their values stay on the page)'
          : 'annotations (their marks and comments stay)',
    );
    const value = isField ? textAt(inherited(annotation, 'V'), 'V') : textAt(annotation, 'Contents');
    const isSecret = isField && (numberAt(inherited(annotation, 'Ff'), 'Ff') ?? 0) & PASSWORD_FIELD;
    if (!isField) inspectAuthor(job, textAt(annotation, 'T'), place);
    if (value && !isField && subtype !== 'FreeText' && subtype !== 'FileAttachment') {
      kept.push(context.obj({ Type: 'Annot', Subtype: 'Text', Rect, Contents: PDFHexString.fromText(value) }));
    }

    const isShown = !((numberAt(annotation, 'F') ?? 0) & HIDDEN_OR_NO_VIEW) && subtype !== 'Text' && !isSecret;
    const isTyped =
      value && (subtype === 'FreeText' || (isField && textAt(inherited(annotation, 'FT'), 'FT') !== 'Btn'));
    const isStale = isField && get(formOf(context), 'NeedAppearances') === PDFBool.True;
    const own = isTyped && isStale ? undefined : appearanceOf(annotation);
    const appearance = isShown && (own ?? (isTyped && plainAppearance(value, box, context)));
    if (isShown && !own && SHAPES.test(subtype)) {
      const shape = annotation.clone();
      keepOnly(shape, 'Type Subtype Rect QuadPoints L C IC CA F');
      kept.push(shape);
    }
    if (isField && !isSecret) {
      const contexts = ['TU', 'T'].map((key) => textAt(inherited(annotation, key), key)).filter(Boolean);
      if (appearance && isTyped) flattened.fields.push({ box, value, contexts });
      else job.inspect(fixed(value), { place, contexts });
    }
    if (!appearance) continue;
    forms.set(name(`Annotation${index}`), appearance);
    flattened.overlay += `q ${placement(asDict(context.lookup(appearance))!, box)} cm /Annotation${index} Do Q\n`;
  }

  resources.set(name('XObject'), forms);
  page.delete(name('Annots'));
  if (kept.length > 0) page.set(name('Annots'), context.obj(kept.map((annotation) => context.register(annotation))));
  return flattened;
}

function quadBox(quad: readonly number[]): Box {
  return boundsOf([0, 2, 4, 6].map((at) => [quad[at]!, quad[at + 1]!]));
}

/** The field, or the nearest of its parents, that has the key. */
function inherited(field: PDFDict | undefined, key: string): PDFDict | undefined {
  for (let depth = 0; field && !get(field, key) && depth < MAX_FIELD_DEPTH; depth++) field = dictAt(field, 'Parent');
  return field;
}

function formOf(context: PDFContext): PDFDict | undefined {
  return dictAt(asDict(context.lookup(context.trailerInfo.Root)), 'AcroForm');
}

function appearanceOf(annotation: PDFDict): PDFRef | undefined {
  const appearances = dictAt(annotation, 'AP');
  const isStream = (ref?: PDFObject): ref is PDFRef =>
    ref instanceof PDFRef && annotation.context.lookup(ref) instanceof PDFRawStream;
  const ref = [appearances?.get(name('N')), dictAt(appearances, 'N')?.get(name(textAt(annotation, 'AS')))].find(
    isStream,
  );
  const form = asDict(annotation.context.lookup(ref));
  form?.set(name('Subtype'), name('Form'));
  const defaults = dictAt(formOf(annotation.context), 'DR');
  if (form && defaults && !get(form, 'Resources')) form.set(name('Resources'), defaults);
  return ref;
}

/** For a value that the file leaves to the viewer to draw. */
function plainAppearance(value: string, box: Box, context: PDFContext): PDFRef {
  const [width, height] = sizeOf(box);
  const size = Math.min(10, 0.75 * height);
  const lines = value.split(/\r\n?|\n/).map((line) => `${hexString(line.replace(/[^ -\xff]/g, '?'))} '`);
  const top = lines.length > 1 ? height : (height + 1.4 * size) / 2;
  const content = `0 g BT /Plain ${operands(size)} Tf ${operands(size)} TL 2 ${operands(top)} Td ${lines.join(' ')} ET`;
  return context.register(
    context.stream(content, {
      Subtype: 'Form',
      BBox: [0, 0, width, height],
      Resources: { Font: { Plain: HELVETICA } },
    }),
  );
}

/** The matrix that fits an appearance into its annotation's rectangle. */
function placement(form: PDFDict, box: Box): string {
  const drawn = transformed(toBox(numbersOf(get(form, 'BBox'))), toMatrix(numbersOf(get(form, 'Matrix'))));
  const [x, y] = [0, 1].map((axis) => sizeOf(box)[axis]! / sizeOf(drawn)[axis]!) as [number, number];
  return operands(x, 0, 0, y, box.left - drawn.left * x, box.top - drawn.top * y);
}

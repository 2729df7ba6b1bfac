import { type PDFContext, type PDFDict, type PDFObject, PDFRawStream, PDFRef } from '@cantoo/pdf-lib';
import type { Job } from '../format.js';
import { nameOf, type Operation, parseContent } from './content-parser.js';
import { type FontTrust, type PdfFont, readFont } from './fonts.js';
import { inlineImageStream } from './inline-image.js';
import { dictAt, flateStream, get, keepOnly, name, streamAt, streamText, textAt } from './objects.js';

export const SHOWS_TEXT = new Set(['Tj', 'TJ', "'", '"']);
const OTHER_OPERATORS = new Set(
  'b B b* B* BDC BMC BT c cm CS cs d Do EMC ET f F f* G g gs h i j J K k l m M n q Q re RG rg ri s S SC sc SCN scn sh T* Tc Td TD Tf TL Tm Tr Ts Tw Tz v w W W* y'.split(
    ' ',
  ),
);
const RESOURCE_KINDS = new Map(
  Object.entries({
    Tf: 'Font',
    Do: 'XObject',
    gs: 'ExtGState',
    sh: 'Shading',
    cs: 'ColorSpace',
    CS: 'ColorSpace',
    scn: 'Pattern',
    SCN: 'Pattern',
    BDC: 'Properties',
  }),
);
const FORM_KEYS = 'Type Subtype FormType BBox Matrix Group OC PatternType PaintType TilingType XStep YStep';
const MAX_FORM_DEPTH = 40;

/** One stream of drawing operations: that of a page, a form, a tiling pattern or a soft mask. */
export class Canvas {
  /** The pictures that it draws itself, and the canvases that it draws. */
  readonly images = new Set<PDFRef>();
  readonly children = new Set<Canvas>();
  /** Canvases that paint in a way that no edit can follow: patterns and soft masks. */
  readonly textures = new Set<Canvas>();
  readonly fonts = new Set<FontTrust>();
  showsText = false;
  curves = 0;
  private parsed?: Operation[];

  constructor(
    private readonly context: PDFContext,
    readonly ref: PDFRef,
    /** The stream's dictionary. */
    readonly dict: PDFDict,
    readonly resources: PDFDict,
  ) {}

  get operations(): Operation[] {
    return (this.parsed ??= parseContent(streamText(this.context.lookup(this.ref) as PDFRawStream)));
  }

  set operations(operations: Operation[]) {
    this.write(operations.map(({ source }) => source).join('\n'));
    this.parsed = operations;
  }

  write(content: string): void {
    this.context.assign(this.ref, flateStream(this.dict, content));
    this.release();
  }

  /** Parsed operations take fifty times the memory of the stream. */
  release(): void {
    this.parsed = undefined;
  }

  /** As the operation has it: a reference, if it is one. */
  resource(operation: Operation): PDFObject | undefined {
    return findResource(this.resources, operation)?.value;
  }

  addResource(kind: string, key: string, value: PDFObject): void {
    if (!dictAt(this.resources, kind)) this.resources.set(name(kind), this.context.obj({}));
    dictAt(this.resources, kind)!.set(name(key), value);
  }

  /** This canvas and all that it draws, textures included. */
  family(): Set<Canvas> {
    const family = new Set<Canvas>([this]);
    for (const member of family) for (const child of [...member.children, ...member.textures]) family.add(child);
    return family;
  }
}

function findResource(resources: PDFDict | undefined, { operator, operands }: Operation) {
  const kind = RESOURCE_KINDS.get(operator);
  const key = kind && nameOf(operator === 'Tf' ? operands[0] : operands.at(-1));
  const value = key && dictAt(resources, kind)?.get(name(key));
  return value ? { kind, key, value } : undefined;
}

/** Rewrites a document's content streams with only the operations that draw, and only the resources that these use. */
export class Canvases {
  private readonly forms = new Map<PDFRef, Canvas>();
  private readonly fonts = new Map<PDFDict | undefined, PdfFont>();

  constructor(
    readonly context: PDFContext,
    private readonly job: Job,
  ) {}

  /** `overlay` is drawn after the page's own content, in a clean state. */
  addPage(content: string, overlay: string, resources: PDFDict | undefined): Canvas {
    const canvas = new Canvas(this.context, this.context.nextRef(), this.context.obj({}), this.context.obj({}));
    const own = [plain('q'), ...this.clean(canvas, content, resources, 0), plain('Q')];
    canvas.operations = own.concat(this.clean(canvas, overlay, resources, 0));
    return canvas;
  }

  form(ref: PDFObject | undefined): Canvas | undefined {
    return ref instanceof PDFRef ? this.forms.get(ref) : undefined;
  }

  font(dict: PDFDict | undefined): PdfFont {
    if (!this.fonts.has(dict)) this.fonts.set(dict, readFont(dict));
    return this.fonts.get(dict)!;
  }

  private addForm(ref: PDFRef, stream: PDFRawStream, inherited: PDFDict | undefined, depth: number): Canvas {
    const known = this.forms.get(ref);
    if (known) return known;
    const canvas = new Canvas(this.context, ref, stream.dict, this.context.obj({}));
    this.forms.set(ref, canvas);
    const content = depth < MAX_FORM_DEPTH ? streamText(stream) : '';
    const resources = dictAt(stream.dict, 'Resources') ?? inherited;
    keepOnly(stream.dict, FORM_KEYS);
    stream.dict.set(name('Resources'), canvas.resources);
    canvas.operations = this.clean(canvas, content, resources, depth + 1);
    return canvas;
  }

  private clean(canvas: Canvas, content: string, resources: PDFDict | undefined, depth: number): Operation[] {
    this.job.unpacked(content.length);
    const kept: Operation[] = [];
    let saved = 0;
    for (let operation of parseContent(content)) {
      const { operator, operands } = operation;
      if (operator === 'ID') {
        const key = `Inline${kept.length}x${canvas.images.size}`;
        const image = this.context.register(inlineImageStream(operation, resources, this.context));
        canvas.addResource('XObject', key, image);
        canvas.images.add(image);
        operation = { operator: 'Do', operands: [{ name: key }], source: `/${key} Do` };
      } else if (operator === 'BMC' || (operator === 'BDC' && !isLayer(operation))) {
        // The properties of marked content hold other wordings of its text.
        operation = { operator: 'BMC', operands: [], source: '/Span BMC' };
      } else if (!onlyDraws(operation) || (operator === 'Q' && saved === 0)) {
        continue;
      } else {
        const resource = findResource(resources, operation);
        if (resource && !this.adopt(canvas, resource, resources, depth)) continue;
        if (!resource && operator === 'Do') continue;
      }
      saved += Number(operator === 'q') - Number(operator === 'Q');
      canvas.showsText ||= SHOWS_TEXT.has(operator) && operands.length > 0;
      canvas.curves += Number(operator === 'c');
      kept.push(operation);
    }
    return kept.concat(Array.from({ length: saved }, () => plain('Q')));
  }

  /** Carries a resource over, and cleans whatever it draws. Returns false for one that cannot be inspected. */
  private adopt(
    canvas: Canvas,
    { kind, key, value }: { kind: string; key: string; value: PDFObject },
    resources: PDFDict | undefined,
    depth: number,
  ): boolean {
    const object = this.context.lookup(value);
    const dict = dictAt(resources, kind, key);
    const stream = object instanceof PDFRawStream && value instanceof PDFRef ? object : undefined;
    if (kind === 'XObject') {
      const subtype = textAt(dict, 'Subtype');
      if (stream && subtype === 'Image') canvas.images.add(value as PDFRef);
      else if (stream && subtype === 'Form')
        canvas.children.add(this.addForm(value as PDFRef, stream, resources, depth));
      else return false;
    } else if (kind === 'Pattern' && stream) {
      canvas.textures.add(this.addForm(value as PDFRef, stream, resources, depth));
    } else if (kind === 'ExtGState') {
      const mask = dictAt(dict, 'SMask');
      const [group, ref] = [streamAt(mask, 'G'), mask?.get(name('G'))];
      if (group && ref instanceof PDFRef) canvas.textures.add(this.addForm(ref, group, resources, depth));
      // PDFium does not read text in a font that is set this way.
      if (get(dict, 'Font')) canvas.fonts.add('opaque');
    } else if (kind === 'Font' && dict) {
      canvas.fonts.add(this.font(dict).trust);
    }
    canvas.addResource(kind, key, value);
    return true;
  }
}

function plain(operator: string): Operation {
  return { operator, operands: [], source: operator };
}

function isLayer({ operands }: Operation): boolean {
  return operands.length === 2 && nameOf(operands[0]) === 'OC' && nameOf(operands[1]) !== undefined;
}

/** Whether the operator is known, and carries no string but the one that it shows. */
function onlyDraws({ operator, operands }: Operation): boolean {
  const shows = SHOWS_TEXT.has(operator);
  const isData = (operand: unknown) =>
    typeof operand === 'string' || (Array.isArray(operand) && operand.some((item) => typeof item !== 'number'));
  if (!shows) return OTHER_OPERATORS.has(operator) && !operands.some(isData);
  const shown = operands.at(-1);
  const isWellFormed =
    operator === 'TJ'
      ? Array.isArray(shown) && shown.every((item) => typeof item !== 'object')
      : typeof shown === 'string';
  return isWellFormed && !operands.slice(0, -1).some(isData);
}

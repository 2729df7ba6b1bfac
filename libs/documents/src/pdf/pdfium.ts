import { readFile } from 'node:fs/promises';
import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium';
import type { Box, Matrix, Point } from '../core/geometry.js';
import { corrupt, DocumentError } from '../document-error.js';
import { type Raster } from '../image/raster.js';

const PASSWORD_ERROR = 4;
const SECURITY_ERROR = 5;
const BITMAP_FORMAT = { 1: 1, 3: 2 };
const RGB_ORDER = 0x10;

/** The package's types need those of Emscripten, of which this is all that we use. */
type Pdfium = Omit<WrappedPdfiumModule, 'pdfium'> & {
  pdfium: {
    HEAPU8: Uint8Array;
    HEAPF32: Float32Array;
    wasmExports: { malloc(size: number): number; free(pointer: number): void };
  };
};

let loading: Promise<{ api: Pdfium; scratch: number }> | undefined;

async function load() {
  const wasmBinary = new Uint8Array(await readFile(require.resolve('@embedpdf/pdfium/pdfium.wasm'))).buffer;
  const wrapped = (await init({ wasmBinary })) as unknown as Pdfium;
  // These take only numbers and are called for each character, where the package's wrappers cost more than the work.
  const direct = Object.entries(wrapped.pdfium.wasmExports).filter(([name]) => name.startsWith('FPDFText_'));
  const api: Pdfium = { ...wrapped, ...Object.fromEntries(direct) };
  api.PDFiumExt_Init();
  return { api, scratch: api.pdfium.wasmExports.malloc(64) };
}

/** PDFium repairs, decrypts, extracts text and renders. It never edits: regenerating a page loses parts of it. */
export class PdfiumDocument {
  private constructor(
    private readonly api: Pdfium,
    private readonly scratch: number,
    private readonly handle: number,
  ) {}

  /** The document is open only while `work` runs. */
  static async use<T>(
    bytes: Uint8Array,
    password: string | undefined,
    work: (document: PdfiumDocument) => T | Promise<T>,
  ): Promise<T> {
    const { api, scratch } = await (loading ??= load());
    const pointer = api.pdfium.wasmExports.malloc(bytes.length);
    api.pdfium.HEAPU8.set(bytes, pointer);
    const open = (password: string) => api.FPDF_LoadMemDocument(pointer, bytes.length, password);
    // One password serves all the files of a task, and a file that is merely copy-protected opens without.
    const handle = open('') || (password ? open(password) : 0);
    try {
      if (!handle) throw loadError(api.FPDF_GetLastError(), password);
      return await work(new PdfiumDocument(api, scratch, handle));
    } finally {
      if (handle) api.FPDF_CloseDocument(handle);
      api.pdfium.wasmExports.free(pointer);
    }
  }

  get pageCount(): number {
    return this.api.FPDF_GetPageCount(this.handle);
  }

  get isEncrypted(): boolean {
    return this.api.FPDF_GetSecurityHandlerRevision(this.handle) >= 0;
  }

  /** The latest revision alone, decrypted, with no object streams. */
  plainCopy(): Buffer {
    const { api } = this;
    if (this.isEncrypted) api.EPDF_RemoveEncryption(this.handle);
    const writer = api.PDFiumExt_OpenFileWriter();
    api.PDFiumExt_SaveAsCopy(this.handle, writer);
    const size = api.PDFiumExt_GetFileWriterSize(writer);
    const copy = withMemory(api, size, (pointer) => api.PDFiumExt_GetFileWriterData(writer, pointer, size));
    api.PDFiumExt_CloseFileWriter(writer);
    return copy;
  }

  page<T>(index: number, work: (page: PdfiumPage) => T): T {
    const handle = this.api.FPDF_LoadPage(this.handle, index);
    if (!handle) throw corrupt('PDF', 'a page cannot be read');
    const page = new PdfiumPage(this.api, this.scratch, handle);
    try {
      return work(page);
    } finally {
      page.close();
    }
  }
}

export class PdfiumPage {
  private textHandle?: number;

  constructor(
    private readonly api: Pdfium,
    private readonly scratch: number,
    private readonly handle: number,
  ) {}

  /** In points, as shown: cropped and rotated. */
  get size(): [width: number, height: number] {
    return [this.api.FPDF_GetPageWidthF(this.handle), this.api.FPDF_GetPageHeightF(this.handle)];
  }

  get characterCount(): number {
    return this.api.FPDFText_CountChars(this.text);
  }

  unicode(index: number): number {
    return this.api.FPDFText_GetUnicode(this.text, index);
  }

  /** Whether PDFium made up this space or line break from the gap between two glyphs. */
  isGenerated(index: number): boolean {
    return this.api.FPDFText_IsGenerated(this.text, index) === 1;
  }

  isUnmapped(index: number): boolean {
    return this.api.FPDFText_HasUnicodeMapError(this.text, index) === 1;
  }

  origin(index: number): Point {
    this.api.FPDFText_GetCharOrigin(this.text, index, this.scratch, this.scratch + 8);
    return this.point();
  }

  /** From the font's descent to its ascent. */
  box(index: number): Box {
    this.api.FPDFText_GetLooseCharBox(this.text, index, this.scratch);
    const { HEAPF32: floats } = this.api.pdfium;
    const at = this.scratch / 4;
    const [x0, y0, x1, y1] = [floats[at]!, floats[at + 1]!, floats[at + 2]!, floats[at + 3]!];
    return { left: Math.min(x0, x1), top: Math.min(y0, y1), right: Math.max(x0, x1), bottom: Math.max(y0, y1) };
  }

  /** The unit vector along which the character is written. */
  direction(index: number): Point {
    this.api.FPDFText_GetMatrix(this.text, index, this.scratch);
    const [x = 1, y = 0] = new Float32Array(this.api.pdfium.HEAPU8.buffer, this.scratch, 2);
    return [x / Math.hypot(x, y), y / Math.hypot(x, y)];
  }

  render(width: number, height: number, channels: 1 | 3): Raster {
    const { api } = this;
    const data = withMemory(api, width * height * channels, (pointer) => {
      api.pdfium.HEAPU8.fill(255, pointer, pointer + width * height * channels);
      const bitmap = api.FPDFBitmap_CreateEx(width, height, BITMAP_FORMAT[channels], pointer, width * channels);
      api.FPDF_RenderPageBitmap(bitmap, this.handle, 0, 0, width, height, 0, channels === 3 ? RGB_ORDER : 0);
      api.FPDFBitmap_Destroy(bitmap);
    });
    return { data, width, height, channels };
  }

  /** From the pixels of a rendering of this size to page space. */
  pixelsToPage(width: number, height: number): Matrix {
    const toPage = (x: number, y: number) => {
      this.api.FPDF_DeviceToPage(this.handle, 0, 0, width, height, 0, x, y, this.scratch, this.scratch + 8);
      return this.point();
    };
    const [[x, y], across, down] = [toPage(0, 0), toPage(width, 0), toPage(0, height)];
    return [(across[0] - x) / width, (across[1] - y) / width, (down[0] - x) / height, (down[1] - y) / height, x, y];
  }

  close(): void {
    if (this.textHandle) this.api.FPDFText_ClosePage(this.textHandle);
    this.api.FPDF_ClosePage(this.handle);
  }

  private get text(): number {
    return (this.textHandle ??= this.api.FPDFText_LoadPage(this.handle));
  }

  private point(): Point {
    const [x = 0, y = 0] = new Float64Array(this.api.pdfium.HEAPU8.buffer, this.scratch, 2);
    return [x, y];
  }
}

/** A copy of what `fill` puts into so many bytes of PDFium's memory. */
function withMemory({ pdfium }: Pdfium, size: number, fill: (pointer: number) => void): Buffer {
  const pointer = pdfium.wasmExports.malloc(size);
  if (!pointer) throw new DocumentError('too-large', 'The PDF needs more memory than its reader can have.');
  fill(pointer);
  const copy = Buffer.from(pdfium.HEAPU8.subarray(pointer, pointer + size));
  pdfium.wasmExports.free(pointer);
  return copy;
}

function loadError(code: number, password?: string): DocumentError {
  if (code === SECURITY_ERROR)
    return new DocumentError('unsupported', 'The PDF is protected by a certificate or by rights management.');
  if (code !== PASSWORD_ERROR) return corrupt('PDF');
  if (password) return new DocumentError('password-wrong', 'The password does not open the PDF.');
  return new DocumentError('password-required', 'The PDF needs a password.');
}

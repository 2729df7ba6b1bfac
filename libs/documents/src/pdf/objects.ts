import { constants, deflateSync, inflateSync } from 'node:zlib';
import {
  decodePDFRawStream,
  PDFArray,
  type PDFContext,
  PDFDict,
  PDFHexString,
  PDFName,
  PDFNumber,
  type PDFObject,
  PDFRawStream,
  PDFRef,
  PDFStream,
  PDFString,
  PDFWriter,
} from '@cantoo/pdf-lib';
import { corrupt, tooLarge } from '../document-error.js';

/** Lenient access to pdf-lib's objects: whatever is missing or of the wrong kind reads as nothing. */

const MAX_STREAM_BYTES = 32_000_000;

export const name = (text: string): PDFName => PDFName.of(text);

export function asDict(object: PDFObject | undefined): PDFDict | undefined {
  return object instanceof PDFStream ? object.dict : object instanceof PDFDict ? object : undefined;
}

export function get(dict: PDFDict | undefined, key: string): PDFObject | undefined {
  return dict?.lookup(name(key));
}

export function dictAt(dict: PDFDict | undefined, ...path: string[]): PDFDict | undefined {
  return path.reduce((parent, key) => asDict(get(parent, key)), dict);
}

export function streamAt(dict: PDFDict | undefined, key: string): PDFRawStream | undefined {
  const object = get(dict, key);
  return object instanceof PDFRawStream ? object : undefined;
}

export function itemsOf(object: PDFObject | undefined): Array<PDFObject | undefined> {
  if (object instanceof PDFArray) return object.asArray().map((_, index) => object.lookup(index));
  return object ? [object] : [];
}

export function numbersOf(object: PDFObject | undefined): number[] {
  return itemsOf(object).map((item) => (item instanceof PDFNumber ? item.asNumber() : 0));
}

export function numberAt(dict: PDFDict | undefined, key: string): number | undefined {
  return numbersOf(get(dict, key))[0];
}

export function isString(object: PDFObject | undefined): object is PDFString | PDFHexString {
  return object instanceof PDFString || object instanceof PDFHexString;
}

/** Of a name or a string. */
export function textOf(object: PDFObject | undefined): string {
  return object instanceof PDFName || isString(object) ? object.decodeText() : '';
}

export function textAt(dict: PDFDict | undefined, key: string): string {
  return textOf(get(dict, key));
}

export function keepOnly(dict: PDFDict, keys: string): void {
  const kept = keys.split(' ').map(name);
  for (const key of dict.keys()) if (!kept.includes(key)) dict.delete(key);
}

/** A stream of operators or of text, with one character for each byte. */
export function streamText(stream: PDFRawStream): string {
  try {
    const isPlainFlate = textAt(stream.dict, 'Filter') === 'FlateDecode' && !get(stream.dict, 'DecodeParms');
    const bytes = isPlainFlate ? inflate(stream) : decodePDFRawStream(stream).getBytes(MAX_STREAM_BYTES + 1);
    if (bytes.length <= MAX_STREAM_BYTES) return Buffer.from(bytes).toString('latin1');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE')
      throw corrupt('PDF', 'a stream cannot be unpacked');
  }
  throw tooLarge('bytes in the content of one page', MAX_STREAM_BYTES);
}

function inflate({ contents }: PDFRawStream): Buffer {
  // Many writers leave out the checksum at the end.
  return inflateSync(contents, { maxOutputLength: MAX_STREAM_BYTES, finishFlush: constants.Z_SYNC_FLUSH });
}

export function flateStream(dict: PDFDict, content: string | Uint8Array): PDFRawStream {
  dict.delete(name('DecodeParms'));
  dict.set(name('Filter'), name('FlateDecode'));
  const packed = deflateSync(typeof content === 'string' ? Buffer.from(content, 'latin1') : content, { level: 4 });
  // The copy lets go of zlib's far larger buffer.
  return PDFRawStream.of(dict, new Uint8Array(packed));
}

/** Visits each dictionary and array that the catalog leads to, and returns their references. A visit may cut links. */
export function walkObjects(context: PDFContext, visit?: (container: PDFDict | PDFArray) => void): Set<PDFRef> {
  const reached = new Set<PDFRef>();
  const pending: Array<PDFObject | undefined> = [context.trailerInfo.Root];
  while (pending.length > 0) {
    const object = pending.pop();
    const container = object instanceof PDFArray ? object : asDict(object);
    if (object instanceof PDFRef && !reached.has(object)) {
      reached.add(object);
      pending.push(context.lookup(object));
    } else if (container) {
      visit?.(container);
      for (const child of container instanceof PDFArray ? container.asArray() : container.values()) pending.push(child);
    }
  }
  return reached;
}

/** A new file of only what the catalog leads to. */
export async function save(context: PDFContext): Promise<Buffer> {
  const reached = walkObjects(context);
  for (const [ref] of context.enumerateIndirectObjects()) if (!reached.has(ref)) context.delete(ref);
  const bytes = await PDFWriter.forContext(context, Infinity).serializeToBuffer();
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The content of a font's ToUnicode stream. */
export function unicodeMap(codeRange: string, mappings: string): string {
  return `/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Identity def /CMapType 2 def
1 begincodespacerange ${codeRange} endcodespacerange ${mappings}
endcmap CMapName currentdict /CMap defineresource pop end end`;
}

import { type PDFContext, type PDFDict, PDFHexString, type PDFObject, PDFRawStream } from '@cantoo/pdf-lib';
import { nameOf, type Operand, type Operation } from './content-parser.js';
import { dictAt, name } from './objects.js';

const KEYS: Record<string, string> = {
  BPC: 'BitsPerComponent',
  CS: 'ColorSpace',
  D: 'Decode',
  DP: 'DecodeParms',
  F: 'Filter',
  H: 'Height',
  IM: 'ImageMask',
  I: 'Interpolate',
  W: 'Width',
};
const VALUES: Record<string, string> = {
  G: 'DeviceGray',
  RGB: 'DeviceRGB',
  CMYK: 'DeviceCMYK',
  I: 'Indexed',
  AHx: 'ASCIIHexDecode',
  A85: 'ASCII85Decode',
  LZW: 'LZWDecode',
  Fl: 'FlateDecode',
  RL: 'RunLengthDecode',
  CCF: 'CCITTFaxDecode',
  DCT: 'DCTDecode',
};

/** An inline image as an image object, so that all pictures are handled alike. */
export function inlineImageStream(
  { operands, data = '' }: Operation,
  resources: PDFDict | undefined,
  context: PDFContext,
): PDFRawStream {
  function toDict(entries: readonly Operand[]): PDFDict {
    const dict = context.obj({});
    for (let at = 0; at + 1 < entries.length; at += 2) {
      const key = nameOf(entries[at]) ?? '';
      const fullKey = Object.hasOwn(KEYS, key) ? KEYS[key]! : key;
      dict.set(name(fullKey), toObject(entries[at + 1]!, fullKey));
    }
    return dict;
  }

  function toObject(operand: Operand, key: string): PDFObject {
    if (typeof operand === 'number') return context.obj(operand);
    if (typeof operand === 'boolean') return context.obj(operand);
    if (typeof operand === 'string') return PDFHexString.of(Buffer.from(operand, 'latin1').toString('hex'));
    if (Array.isArray(operand)) {
      const isDict = key === 'DecodeParms' && nameOf(operand[0]) !== undefined;
      return isDict ? toDict(operand) : context.obj(operand.map((item) => toObject(item, key)));
    }
    if (Object.hasOwn(VALUES, operand.name)) return name(VALUES[operand.name]!);
    return dictAt(resources, key)?.get(name(operand.name)) ?? name(operand.name);
  }

  const dict = toDict(operands);
  dict.set(name('Subtype'), name('Image'));
  return PDFRawStream.of(dict, Buffer.from(data, 'latin1'));
}

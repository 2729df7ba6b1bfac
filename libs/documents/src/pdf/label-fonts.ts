import { type PDFContext, type PDFObject, StandardFontEmbedder } from '@cantoo/pdf-lib';
import { FontNames } from '@cantoo/pdf-lib/standard-fonts';
import { hexString } from './content-parser.js';
import { HELVETICA } from './fonts.js';
import { outlineOf } from './glyph-outlines.js';
import { flateStream, unicodeMap } from './objects.js';

const HELVETICA_METRICS = StandardFontEmbedder.for(FontNames.Helvetica);
/** The codes of a font of our own. Lower ones would be taken for spaces and control characters. */
const CODES = { first: 33, count: 223 };

/** A text, ready to be shown. */
export interface Typeset {
  /** A name for the font among a page's resources. */
  key: string;
  font: PDFObject;
  /** The operand of `Tj`. */
  shown: string;
  /** At a size of 1. */
  width: number;
}

/** A token shows only as much of its type as fits into a width, at a size of 1. Its last bracket is copied as all the rest. */
export function typesetLabel(text: string, room: number, context: PDFContext): Typeset {
  const widthOf = (shown: string) => HELVETICA_METRICS.widthOfTextAtSize(shown, 1);
  if (!/^\[[A-Z]\w*\]$/.test(text) || widthOf(text) <= room) return typeset(text, context);
  const type = /^\[[A-Z]+(?:_[A-Z]+(?=[_\]]))*/.exec(text)![0];
  const word = type.split('_')[0]!;
  const head = [type, word, word.slice(0, 4)].find((start) => widthOf(`${start}]`) <= room) ?? word.slice(0, 2);
  const copies = [...new Set(head)].map((letter) => [letter, letter]).concat([[']', text.slice(head.length)]]);
  const mappings = copies.map(([code, copy]) => `1 beginbfchar ${hexString(code!)} <${hexOf(copy!)}> endbfchar`);
  const ToUnicode = context.register(flateStream(context.obj({}), unicodeMap('<00> <FF>', mappings.join('\n'))));
  const font = context.register(context.obj({ ...HELVETICA, ToUnicode }));
  return { key: `BlotterLabel${font.objectNumber}`, font, shown: hexString(`${head}]`), width: widthOf(`${head}]`) };
}

const hexOf = (text: string) => Buffer.from(text, 'utf16le').swap16().toString('hex');

/** In Helvetica, which every reader has, or else in a font that is made of just the text's own glyphs. */
export function typeset(text: string, context: PDFContext): Typeset {
  if (/^[ -~\xa1-\xff]*$/.test(text)) {
    const width = HELVETICA_METRICS.widthOfTextAtSize(text, 1);
    return { key: 'BlotterLabel', font: context.obj(HELVETICA), shown: hexString(text), width };
  }
  const characters = [...text].slice(0, CODES.count);
  const outlines = characters.map(outlineOf);
  const names = characters.map((_, index) => `g${index}`);
  const stream = (content: string) => context.register(flateStream(context.obj({}), content));
  const codes = characters.map((_, index) => (CODES.first + index).toString(16));
  const mappings = characters.map(
    (character, index) => `1 beginbfchar <${codes[index]}> <${hexOf(character)}> endbfchar`,
  );
  const font = context.register(
    context.obj({
      Type: 'Font',
      Subtype: 'Type3',
      FontBBox: [0, -200, 1000, 900],
      FontMatrix: [0.001, 0, 0, 0.001, 0, 0],
      FirstChar: CODES.first,
      LastChar: CODES.first + characters.length - 1,
      Widths: outlines.map(({ width }) => width),
      Encoding: { Differences: [CODES.first, ...names] },
      CharProcs: Object.fromEntries(
        outlines.map(({ width, drawing }, index) => [names[index]!, stream(`${width} 0 d0\n${drawing}`)]),
      ),
      ToUnicode: stream(unicodeMap('<00> <FF>', mappings.join('\n'))),
    }),
  );
  const width = outlines.reduce((sum, { width }) => sum + width, 0) / 1000;
  return { key: `BlotterLabel${font.objectNumber}`, font, shown: `<${codes.join('')}>`, width };
}

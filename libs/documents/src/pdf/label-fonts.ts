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
  const hexOf = (character: string) => Buffer.from(character, 'utf16le').swap16().toString('hex');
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

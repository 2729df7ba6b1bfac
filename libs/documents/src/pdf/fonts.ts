import { PDFArray, type PDFDict, PDFName } from '@cantoo/pdf-lib';
import { Encodings, Font, FontNames } from '@cantoo/pdf-lib/standard-fonts';
import {
  asDict,
  dictAt,
  get,
  itemsOf,
  name,
  numberAt,
  numbersOf,
  streamAt,
  streamText,
  textAt,
  textOf,
} from './objects.js';

/** What it takes to tell where each glyph stands. Lengths are fractions of the font size. */
interface FontMetrics {
  /** How many bytes a code has, given its first. */
  codeLength: (first: number) => 1 | 2;
  width(code: number): number;
  /** The height of its letters, which only in Type 3 fonts is not 1. */
  em: number;
}

/** `doubtful` glyphs may not be the characters that they claim to be. `opaque` ones draw text of their own. */
export type FontTrust = 'sound' | 'doubtful' | 'opaque';

export const HELVETICA = { Type: 'Font', Subtype: 'Type1', BaseFont: 'Helvetica', Encoding: 'WinAnsiEncoding' };

export interface PdfFont extends FontMetrics {
  trust: FontTrust;
}

export function readFont(font: PDFDict | undefined): PdfFont {
  return { ...metricsOf(font), trust: font ? vetFont(font) : 'sound' };
}

function metricsOf(font: PDFDict | undefined): FontMetrics {
  if (textAt(font, 'Subtype') === 'Type0')
    return compositeMetrics(asDict(itemsOf(get(font, 'DescendantFonts'))[0]), textAt(font, 'Encoding'));
  const isType3 = textAt(font, 'Subtype') === 'Type3';
  const unit = (isType3 && numberAt(font, 'FontMatrix')) || 0.001;
  const widths = numbersOf(get(font, 'Widths'));
  if (widths.length === 0) return { codeLength: () => 1, em: 1, width: standardWidths(font) };
  const first = numberAt(font, 'FirstChar') ?? 0;
  const missing = numberAt(dictAt(font, 'FontDescriptor'), 'MissingWidth') ?? 0;
  const used = widths.filter(Boolean);
  const em = isType3 ? Math.abs((2 * unit * used.reduce((sum, width) => sum + width, 0)) / used.length) || 1 : 1;
  return { codeLength: () => 1, em, width: (code) => (widths[code - first] ?? missing) * unit };
}

/** Knows the usual encodings. With another, the glyphs are not where PDFium saw them, and the edit is given up. */
function compositeMetrics(font: PDFDict | undefined, encoding: string): FontMetrics {
  const widths = new Map<number, number>();
  const items = itemsOf(get(font, 'W'));
  for (let at = 0; at < items.length;) {
    const [first = 0] = numbersOf(items[at++]);
    const next = items[at++];
    if (next instanceof PDFArray) {
      numbersOf(next).forEach((width, index) => widths.set(first + index, width));
    } else {
      const [last = 0, width = 0] = [...numbersOf(next), ...numbersOf(items[at++])];
      for (let code = Math.max(first, 0); code <= Math.min(last, 0xffff); code++) widths.set(code, width);
    }
  }
  const usual = numberAt(font, 'DW') ?? 1000;
  const widthOf = (glyph: number) => (widths.get(glyph) ?? usual) / 1000;
  const isUnicode = /^Uni\w+-(?:UCS2|UTF16)/.test(encoding);
  const isMixed = /RKSJ|EUC|^GBK|B5|UHC/.test(encoding);
  if (!isUnicode && !isMixed) return { codeLength: () => 2, em: 1, width: widthOf };
  // Adobe's East Asian collections all begin with proportional ASCII. Their other glyphs are of full or half width.
  const isProportional = isUnicode ? !encoding.includes('HW') : /^(?:90msp|GBKp|ETenms)/.test(encoding);
  const isKana = (code: number) =>
    isUnicode ? code >= 0xff61 && code <= 0xff9f : encoding.includes('RKSJ') && code >= 0xa0 && code <= 0xdf;
  return {
    codeLength: (first) => (isMixed && (first <= 0x80 || isKana(first)) ? 1 : 2),
    em: 1,
    width: (code) =>
      code < 0x7f && isProportional ? widthOf(code - 31) : code < 0x7f || isKana(code) ? 0.5 : usual / 1000,
  };
}

const WIN_ANSI_NAMES = new Map(
  Encodings.WinAnsi.supportedCodePoints.map((point) => {
    const { code, name } = Encodings.WinAnsi.encodeUnicodeCodePoint(point);
    return [code, name];
  }),
);

/** The fourteen standard fonts need not list their widths. */
function standardWidths(font: PDFDict | undefined): FontMetrics['width'] {
  const base = textAt(font, 'BaseFont');
  const style = Number(/bold/i.test(base)) + 2 * Number(/italic|oblique/i.test(base));
  const times = [
    FontNames.TimesRoman,
    FontNames.TimesRomanBold,
    FontNames.TimesRomanItalic,
    FontNames.TimesRomanBoldItalic,
  ];
  const sans = style % 2 ? FontNames.HelveticaBold : FontNames.Helvetica;
  const metrics = Font.load(/courier/i.test(base) ? FontNames.Courier : /times/i.test(base) ? times[style]! : sans);
  const names = new Map(WIN_ANSI_NAMES);
  let code = 0;
  for (const item of itemsOf(get(dictAt(font, 'Encoding'), 'Differences'))) {
    if (item instanceof PDFName) names.set(code++, textOf(item));
    else [code = 0] = numbersOf(item);
  }
  return (code) => (metrics.getWidthOfGlyph(names.get(code) ?? 'space') ?? 0) / 1000;
}

/** Judges a font, and drops the resources of a Type 3 font whose glyphs use none. */
function vetFont(font: PDFDict): FontTrust {
  const toUnicode = streamAt(font, 'ToUnicode');
  if (textAt(font, 'Subtype') === 'Type3') {
    const glyphs = dictAt(font, 'CharProcs');
    const drawing =
      glyphs
        ?.keys()
        .map((key) => streamAt(glyphs, textOf(key)))
        .map((glyph) => (glyph ? streamText(glyph) : ''))
        .join(' ') ?? '';
    if (!/\/[^\s/]+\s+(?:[\d.]+\s+Tf|Do|gs|sh|cs|CS|scn)\b/.test(drawing)) font.delete(name('Resources'));
    else if (/\sTf\b/.test(drawing)) return 'opaque';
    if (!toUnicode || /\sDo\b/.test(drawing)) return 'doubtful';
  }
  if (!toUnicode) return 'sound';

  const mapping = [...readUnicodeMap(streamText(toUnicode))];
  const isLatinEncoded =
    /^(?:WinAnsi|MacRoman)Encoding$/.test(textAt(font, 'Encoding')) ||
    (!get(font, 'Encoding') && !get(font, 'FontDescriptor'));
  const contradictions = mapping.filter(
    ([code, unicode]) => code !== unicode && /[a-z\d]/i.test(String.fromCharCode(code)),
  );
  const distinct = new Set(mapping.map(([, unicode]) => unicode)).size;
  const isType3 = textAt(font, 'Subtype') === 'Type3';
  return (isLatinEncoded && !isType3 && contradictions.length > 2) ||
    (mapping.length > 5 && distinct < mapping.length / 3)
    ? 'doubtful'
    : 'sound';
}

/** Enough of a ToUnicode map to judge it by: the first unit of each target, and the start of each range. */
function readUnicodeMap(source: string): Map<number, number> {
  const map = new Map<number, number>();
  for (const [, kind, body = ''] of source.matchAll(/beginbf(char|range)([^]*?)endbf/g)) {
    const entry =
      kind === 'char' ? /<(\w+)>()\s*<(\w{1,4})\w*>/g : /<(\w+)>\s*<(\w+)>\s*(?:<(\w{1,4})\w*>|\[[^\]]*\])/g;
    for (const [, ...digits] of body.matchAll(entry)) {
      const [first = 0, last = 0, target] = digits.map((hex) => parseInt(hex, 16) || 0);
      for (let offset = 0; target && offset <= Math.min(Math.max(last - first, 0), 255); offset++)
        map.set(first + offset, target + offset);
    }
  }
  return map;
}

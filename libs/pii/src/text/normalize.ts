import { decodeHTMLStrict } from 'entities';
import { unescape } from 'node:querystring';
import { asItIs, rewrite, type View } from './rewrite';

/** A terminal's code for a colour or a cleared line, also as a log writes it out. Its last letter would join the next word. */
const TERMINAL_CODE = String.raw`(?:\x1b|\\(?:u001[bB]|x1[bB]|033|e))\[[\d;:]{0,40}[mK]`;
const IS_TERMINAL_CODE = new RegExp(TERMINAL_CODE);
/** An HTML entity, or the percent escapes of a letter or an at sign. */
const ENCODED = String.raw`&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[A-Za-z]{2,8});|%40|%2B|%[C-E][\dA-F](?:%[89AB][\dA-F]){1,2}`;
/** A line break or a letter that is written out, as in a logged string. */
const ESCAPED = String.raw`\\[nrt](?=[A-Z\d\\])|\\u(?!001|[dD])[\da-fA-F]{4}`;
/** Anything but plain ASCII and the commonest letters. */
const UNUSUAL = new RegExp(
  String.raw`\r\n|${TERMINAL_CODE}|\p{Default_Ignorable_Code_Point}{1,1000}|[^\t\n -~À-ſЀ-џぁ-ヿ一-鿿]|${ENCODED}|${ESCAPED}`,
  'gu',
);
/** Latin, Greek and Cyrillic. A Unicode property would slow the search of every text. */
const LETTERS = 'A-Za-zÀ-ÖØ-öø-ɏΆ-ӿḀ-ỿ';
/** Letter by letter, as in `K-O-W-A-L-S-K-I`, and as OCR reads the boxes of a form: `S S N : 2 8 7 …`. */
const SPELLED_OUT = new RegExp(
  [
    String.raw`(?<![${LETTERS}\d_'-])[${LETTERS}]([ -])(?:' )?[${LETTERS}]\1 {0,2}[${LETTERS}]` +
      String.raw`(?:\1 {0,2}[${LETTERS}\d:@./'-](?![${LETTERS}\d_'])){2,200}`,
    // Digits need a sign of grouping, or every scale and row of scores would be a number.
    String.raw`(?<![\w.,/-])\d \d(?=(?: \d){0,4} (?: {1,2}\d \d|[/-] \d \d))(?: {1,3}[\d()/-](?![\w]|[.,]\d)){5,200}`,
  ].join('|'),
  'g',
);
/** The initials of months and weekdays, and the alphabet. */
const AXIS = /^(?:J?FMAMJ|S?MTWTF|ABCDE)/i;
/** Most text fails these far cheaper searches. */
const MAY_BE_UNUSUAL = /[^\t\n -$'-[\]-~]/;
const MAY_BE_SPELLED_OUT = /[ -]\S[ -]{1,3}\S[ -]{1,3}\S/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}|\0/u;
const DIGIT = /\p{Nd}/u;
/** Ligatures, full-width and circled forms, and mathematical letters. */
const COMPATIBILITY_FORM = /[\u24b6-\u24e9\ufb00-\ufb06\uff01-\uff9d\u{1d400}-\u{1d7ff}]/u;
const LOOK_ALIKES: [RegExp, string][] = [
  [/^(?:[\n\r\v\f\x85\u2028\u2029]|\\[nr])/, '\n'],
  [/\\t/, '\t'],
  [/[\p{Zs}\p{Cc}]/u, ' '],
  [/[\p{Pd}\u2212\u2043]/u, '-'],
  [/[‘’‛ʼ´]/, "'"],
  [/[“”„]/, '"'],
  [/[│┃║]/, '|'],
];
const plainForms = new Map<string, string>();
const MAX_REMEMBERED = 20_000;

/** Undoes what hides a value from a pattern: invisible characters, other dashes, spaces, quotes and digits, and spaced letters. */
export function normalize(source: string): View {
  const plain = MAY_BE_UNUSUAL.test(source) ? rewrite(source, UNUSUAL, plainForm) : asItIs(source);
  if (!MAY_BE_SPELLED_OUT.test(plain.text) || plain.text.search(SPELLED_OUT) < 0) return plain;
  const closed = closeUp(plain.text);
  return { text: closed.text, toSource: (span) => plain.toSource(closed.toSource(span)) };
}

function closeUp(text: string): View {
  const isInRun = new Uint8Array(text.length);
  for (const { 0: run, index } of text.matchAll(SPELLED_OUT)) {
    if (!AXIS.test(run.replace(/[ -]/g, ''))) isInRun.fill(1, index, index + run.length);
  }
  return rewrite(text, /(?<=\S)[ -](?=\S)/g, (gap, at) => (isInRun[at] ? '' : gap));
}

function plainForm(unusual: string): string {
  let plain = plainForms.get(unusual);
  if (plain === undefined) {
    plain = findPlainForm(unusual);
    if (unusual.length <= 2 && plainForms.size < MAX_REMEMBERED) plainForms.set(unusual, plain);
  }
  return plain;
}

function findPlainForm(unusual: string): string {
  if (INVISIBLE.test(unusual) || IS_TERMINAL_CODE.test(unusual)) return '';
  const decoded = decode(unusual);
  if (decoded !== unusual) return decoded.replace(/[^ -~]/gu, findPlainForm);
  if (COMPATIBILITY_FORM.test(unusual)) return unusual.normalize('NFKC');
  if (DIGIT.test(unusual)) {
    // Unicode keeps each script's digits together, from 0 to 9.
    let before = 0;
    while (DIGIT.test(String.fromCodePoint(unusual.codePointAt(0)! - before - 1))) before++;
    return String(before % 10);
  }
  return LOOK_ALIKES.find(([pattern]) => pattern.test(unusual))?.[1] ?? unusual;
}

function decode(unusual: string): string {
  if (unusual.startsWith('&')) return decodeHTMLStrict(unusual);
  if (unusual.startsWith('%')) return unescape(unusual);
  return unusual.startsWith('\\u') ? String.fromCharCode(parseInt(unusual.slice(2), 16)) : unusual;
}

import type { Span } from '../overlaps';

/** Text as the rules and the model read it, with the way back to the offsets of its source. */
export interface Normalized {
  text: string;
  toSource: (span: Span) => Span;
}

/** A terminal's code for a colour or a cleared line, also as a log writes it out. Its last letter would join the next word. */
const TERMINAL_CODE = String.raw`(?:\x1b|\\(?:u001[bB]|x1[bB]|033|e))\[[\d;:]{0,40}[mK]`;
const IS_TERMINAL_CODE = new RegExp(TERMINAL_CODE);
/** Anything but plain ASCII, and line breaks that are written out as in a logged JSON string. */
const UNUSUAL = new RegExp(
  String.raw`\r\n|${TERMINAL_CODE}|\p{Default_Ignorable_Code_Point}{1,1000}|[^\t\n -~]|\\[nrt](?=[A-Z\d\\])`,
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
const INVISIBLE = /\p{Default_Ignorable_Code_Point}|\0/u;
const DIGIT = /\p{Nd}/u;
/** Ligatures, full-width and circled forms, and mathematical letters. */
const COMPATIBILITY_FORM = /[\u24b6-\u24e9\ufb00-\ufb06\uff01-\uff5e\u{1d400}-\u{1d7ff}]/u;
const LOOK_ALIKES: [RegExp, string][] = [
  [/^(?:[\r\v\f\x85\u2028\u2029]|\\[nr])/, '\n'],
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
export function normalize(source: string): Normalized {
  const plain =
    source.search(UNUSUAL) < 0 ? { text: source, toSource: (span: Span) => span } : rewrite(source, UNUSUAL, plainForm);
  if (plain.text.search(SPELLED_OUT) < 0) return plain;
  const closed = closeUp(plain.text);
  return { text: closed.text, toSource: (span) => plain.toSource(closed.toSource(span)) };
}

function closeUp(text: string): Normalized {
  const isInRun = new Uint8Array(text.length);
  for (const { 0: run, index } of text.matchAll(SPELLED_OUT)) isInRun.fill(1, index, index + run.length);
  return rewrite(text, /(?<=\S)[ -](?=\S)/g, (gap, at) => (isInRun[at] ? '' : gap));
}

function rewrite(source: string, pattern: RegExp, formOf: (found: string, at: number) => string): Normalized {
  // Each change of length, as the offsets at which it ends in the text and in the source, and its length in each.
  const edits: { end: number; sourceEnd: number; length: number; sourceLength: number }[] = [];
  let growth = 0;
  const text = source.replace(pattern, (unusual, at: number) => {
    const plain = formOf(unusual, at);
    if (plain.length !== unusual.length) {
      growth += plain.length - unusual.length;
      const sourceEnd = at + unusual.length;
      edits.push({ end: sourceEnd + growth, sourceEnd, length: plain.length, sourceLength: unusual.length });
    }
    return plain;
  });

  /** The part of the source that gave the unit at `offset`. */
  const origin = (offset: number): [number, number] => {
    let low = 0;
    for (let high = edits.length; low < high;) {
      const middle = (low + high) >> 1;
      if (edits[middle]!.end <= offset) low = middle + 1;
      else high = middle;
    }
    const [previous, next] = [edits[low - 1], edits[low]];
    if (next && offset >= next.end - next.length) return [next.sourceEnd - next.sourceLength, next.sourceEnd];
    let start = offset + (previous ? previous.sourceEnd - previous.end : 0);
    if (isPairAt(source, start - 1)) start--;
    return [start, start + (isPairAt(source, start) ? 2 : 1)];
  };
  return { text, toSource: ({ start, end }) => ({ start: origin(start)[0], end: origin(end - 1)[1] }) };
}

const isPairAt = (text: string, offset: number): boolean => (text.codePointAt(offset) ?? 0) > 0xffff;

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
  if (COMPATIBILITY_FORM.test(unusual)) return unusual.normalize('NFKC');
  if (DIGIT.test(unusual)) {
    // Unicode keeps each script's digits together, from 0 to 9.
    let before = 0;
    while (DIGIT.test(String.fromCodePoint(unusual.codePointAt(0)! - before - 1))) before++;
    return String(before % 10);
  }
  return LOOK_ALIKES.find(([pattern]) => pattern.test(unusual))?.[1] ?? unusual;
}

import type { Span } from '../scanner-types';

/** Text as it is read, with the way back to the offsets of its source. */
export interface View {
  text: string;
  toSource: (span: Span) => Span;
}

const unmoved = (span: Span) => span;

export const asItIs = (text: string): View => ({ text, toSource: unmoved });

/** The source with each match of a global pattern in another form. A span that touches part of a match takes all of it. */
export function rewrite(source: string, pattern: RegExp, formOf: (found: string, at: number) => string): View {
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

import type { Passage, Span, Syntax } from '../scanner-types';

/** A stretch of a text that is read by itself. Several may cover one stretch, each with another label. */
export interface Part extends Passage {
  toSource: (span: Span) => Span;
  syntax?: Syntax;
}

/** A stretch of text that has a structure, with the parts that hold its content. */
export interface Block extends Span {
  parts: Part[];
}

export function partAt(text: string, start: number, end: number, about: Partial<Part> = {}): Part {
  const { context, before, after, isHeading, field, syntax } = about;
  return {
    context,
    before,
    after,
    isHeading,
    field,
    syntax,
    text: text.slice(start, end),
    toSource: (span) => ({ start: start + span.start, end: start + span.end }),
  };
}

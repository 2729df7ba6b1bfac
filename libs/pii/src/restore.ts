import { open, Writer, type Content } from './content';
import { TOKEN_PATTERN } from './replace/token';
import type { Finding } from './scanner-types';
import { partsOf } from './structure';

/** Puts back the value of each token that `lookUp` knows, and lists the other tokens. */
export function restoreContent(
  content: Content,
  lookUp: (token: string) => string | undefined,
): { content: Content; unknown: string[] } {
  const unknown = new Set<string>();
  const { passages, json } = open(content);
  const writer = new Writer(json);
  for (const passage of passages) {
    const edits = tokensIn(passage.text).flatMap(({ start, end, syntax }) => {
      const token = passage.text.slice(start, end);
      const value = lookUp(token);
      if (value === undefined) unknown.add(token);
      return value === undefined ? [] : { start, end, text: syntax ? syntax.write(value, token) : value };
    });
    writer.write(passage, edits);
  }
  return { content: writer.result(), unknown: [...unknown] };
}

/** The tokens of a text, each with the syntax in which its value must be written. */
function tokensIn(text: string): Omit<Finding, 'type' | 'score'>[] {
  const spansIn = (some: string) =>
    [...some.matchAll(TOKEN_PATTERN)].map(({ 0: token, index }) => ({ start: index, end: index + token.length }));
  const spans = spansIn(text);
  const parts = spans.length > 0 ? (partsOf({ text }) ?? []) : [];
  const syntaxAt = new Map(
    parts.flatMap(({ text: own, toSource, syntax }) => spansIn(own).map((span) => [toSource(span).start, syntax])),
  );
  return spans.map((span) => ({ ...span, syntax: syntaxAt.get(span.start) }));
}

import { canonicalToken, WRITTEN_TOKEN, type LookUp } from '@blotter/tokens';
import { open, Writer, type Content } from './content';
import type { Finding } from './scanner-types';
import { partsOf } from './structure';

/** Puts back the value of each token that `lookUp` knows, and lists the other tokens. */
export function restoreContent(content: Content, lookUp: LookUp): { content: Content; unknown: string[] } {
  const unknown = new Set<string>();
  const { passages, json } = open(content);
  const writer = new Writer(json);
  for (const passage of passages) {
    const edits = tokensIn(passage.text).flatMap(({ start, end, syntax }) => {
      const written = passage.text.slice(start, end);
      const token = canonicalToken(written);
      const value = lookUp(token);
      if (value === undefined && isLikelyToken(written)) unknown.add(token);
      return value === undefined ? [] : { start, end, text: syntax ? syntax.write(value, written) : value };
    });
    writer.write(passage, edits);
  }
  return { content: writer.result(), unknown: [...unknown] };
}

/** Without its brackets, a token has the shape of a constant such as `MAX_INSTRUCTIONS`. */
const isLikelyToken = (written: string) => /\]$|_[^_]*[\da-z][^_]*$/.test(written);

/** The tokens of a text, each with the syntax in which its value must be written. */
function tokensIn(text: string): Omit<Finding, 'type' | 'score'>[] {
  const spansIn = (some: string) =>
    [...some.matchAll(WRITTEN_TOKEN)].map(({ 0: token, index }) => ({ start: index, end: index + token.length }));
  const spans = spansIn(text);
  const parts = spans.length > 0 ? (partsOf({ text }) ?? []) : [];
  const syntaxAt = new Map(
    parts.flatMap(({ text: own, toSource, syntax }) => spansIn(own).map((span) => [toSource(span).start, syntax])),
  );
  return spans.map((span) => ({ ...span, syntax: syntaxAt.get(span.start) }));
}

/** Every token that restoring the content would look up. */
export function tokensOf(content: Content): string[] {
  const tokens: string[] = [];
  restoreContent(content, (token) => void tokens.push(token));
  return tokens;
}

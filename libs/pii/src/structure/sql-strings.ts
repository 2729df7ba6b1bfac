// The ways in which SQL and its dumps write a string.
import type { Span, Syntax } from '../scanner-types';
import { rewrite } from '../text/rewrite';
import { partAt, type Part } from './parts';

export interface Quoting extends Syntax {
  escape: RegExp;
}

const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', 0: '\0' };
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const unescaped = (escape: string) => (escape === "''" ? "'" : (CONTROLS[escape[1]!] ?? escape[1]!));
const withBackslashes = (value: string) => value.replace(/[\\\n\r\t]/g, (character) => ESCAPES[character]!);
const withQuotesDoubled = (value: string) => value.replaceAll("'", "''");

const quoting = (escape: RegExp, write: (value: string) => string): Quoting => ({
  escape,
  read: (source) => source.replace(escape, unescaped),
  write,
});

/** A backslash is a character like any other. */
export const STANDARD = quoting(/''/g, withQuotesDoubled);
/** MySQL's strings, and PostgreSQL's `E'…'`. */
export const BACKSLASHED = quoting(/''|\\[^]/g, (value) => withQuotesDoubled(withBackslashes(value)));
/** Where the dialect is not known, a backslash escapes only a quote. */
export const EITHER = quoting(/''|\\'/g, withQuotesDoubled);
export const COPIED = quoting(/\\[^]/g, withBackslashes);

const BYTES = /^\\x(?:[\da-f]{2})+$/i;

/** A string's content, read without its escapes. Bytes cannot be inspected, and so are taken for a secret. */
export function stringAt(text: string, { start, end }: Span, syntax: Quoting, about: Partial<Part>): Part {
  const view = rewrite(text.slice(start, end), syntax.escape, unescaped);
  const part = partAt(text, start, end, { ...about, syntax });
  part.text = view.text;
  part.toSource = (span) => {
    const inner = view.toSource(span);
    return { start: start + inner.start, end: start + inner.end };
  };
  if (BYTES.test(view.text)) part.context = 'secret key';
  return part;
}

import type { Span, Syntax } from '../scanner-types';
import { asItIs, rewrite, type View } from '../text/rewrite';
import type { JsonContainer, JsonField } from './json';

const ESCAPE = /\\(?:u[\da-f]{4}|.)/gi;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i;

const decoded = (source: string) => JSON.parse(`"${source}"`) as string;
const encoded = (value: string) => JSON.stringify(value).slice(1, -1);

const IN_STRING: Syntax = { read: (source) => source.replace(ESCAPE, decoded), write: encoded };
const AS_NUMBER: Syntax = {
  isNumber: true,
  read: (source) => source,
  write: (value) => (NUMBER.test(value) ? value : JSON.stringify(value)),
};
const IN_COMMENT: Syntax = { read: (source) => source, write: (value) => value.replaceAll('*', '#') };

/** By object: what each replacement in one of its keys stands for. */
const replacedInKeys = new WeakMap<JsonContainer, Map<string, string>>();

/** Two keys that are replaced alike would become one, and a reader would lose a value. So the second gets a number. */
function inKey(object: JsonContainer): Syntax {
  function write(value: string, original: string): string {
    if (!replacedInKeys.has(object)) replacedInKeys.set(object, new Map(object.keys.map((key) => [key, key])));
    const taken = replacedInKeys.get(object)!;
    let unique = value;
    for (
      let number = 2;
      (taken.get(unique) ?? original) !== original;
      number = Math.max(number + 1, taken.size - object.keys.length + 1)
    ) {
      unique = `${value} (${number})`;
    }
    taken.set(unique, original);
    return encoded(unique);
  }
  return { read: IN_STRING.read, write };
}

export function syntaxOf({ kind, parent }: JsonField): Syntax {
  return kind === 'key' ? inKey(parent) : { string: IN_STRING, number: AS_NUMBER, comment: IN_COMMENT }[kind];
}

/** A member's number needs quotes around its replacement in a fragment of JSON too. */
export function syntaxInFragment(text: string, { start, end }: Span): Syntax | undefined {
  const isMember = text.startsWith('":', start - 2) || text.startsWith('": ', start - 3);
  return isMember && start > 2 && NUMBER.test(text.slice(start, end)) && /^(?:[,}\s]|$)/.test(text.charAt(end))
    ? AS_NUMBER
    : undefined;
}

/** A field's text, with the way to its offsets in the JSON text. */
export function viewOf({ kind, text, start, end }: JsonField, json: string): View {
  // Half a number cannot be replaced.
  if (kind === 'number') return { text, toSource: () => ({ start, end }) };
  const first = kind === 'comment' ? start : start + 1;
  let body: View | undefined;
  return {
    text,
    toSource(span) {
      body ??=
        kind === 'comment' || end - start - 2 === text.length
          ? asItIs(text)
          : rewrite(json.slice(first, end - 1), ESCAPE, decoded);
      const inner = body.toSource(span);
      return { start: first + inner.start, end: first + inner.end };
    },
  };
}

/** For a value in a text that is itself written in another syntax. */
export function nested(inner: Syntax | undefined, outer: Syntax | undefined): Syntax | undefined {
  if (!inner || !outer) return inner ?? outer;
  return {
    isNumber: inner.isNumber,
    read: (source) => inner.read(outer.read(source)),
    write: (value, original) => outer.write(inner.write(value, original), original),
  };
}

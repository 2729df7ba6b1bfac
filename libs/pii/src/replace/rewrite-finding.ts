import type { Finding, Replacer } from '../scanner-types';

/** A finding's replacement, and that as it must be written where the value stood. */
export function replacementOf(
  text: string,
  { type, start, end, syntax }: Finding,
  replacer: Replacer,
): { replacement: string; written: string } {
  const source = text.slice(start, end);
  const value = syntax ? syntax.read(source) : source;
  const replacement = replacer.replace(type, value);
  if (replacement === value) return { replacement, written: source };
  return { replacement, written: syntax ? syntax.write(replacement, value) : replacement };
}

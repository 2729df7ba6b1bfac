/** The names in a list that is written with spaces. */
export const setOf = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** One expression for text that must be gone through once, whichever of several forms comes next. */
export function anyOf(patterns: readonly RegExp[], flags?: string): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), flags);
}

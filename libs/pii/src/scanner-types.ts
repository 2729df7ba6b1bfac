/** A run of text, with whatever names it: a field label, a column heading or a JSON key. */
export interface Passage {
  text: string;
  context?: string;
}

/** Personal data in a passage, in UTF-16 offsets. The end is exclusive. */
export interface Finding {
  type: string;
  start: number;
  end: number;
  score: number;
}

/** Finds personal data for one task. A value it has found once, it finds in that call's and all later passages. */
export interface Scanner {
  /** For each passage: the findings that the policy does not keep, in order and not overlapping. */
  find(passages: readonly Passage[]): Finding[][];
}

/** Gives one value one replacement, as the policy says. */
export interface Replacer {
  replace(type: string, value: string): string;
  /** Each token given out so far, with its value. */
  readonly tokens: ReadonlyMap<string, string>;
}

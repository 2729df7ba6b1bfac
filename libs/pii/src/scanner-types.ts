import type { Action } from '@blotter/policy';

/** A run of text, with what stands around it. */
export interface Passage {
  text: string;
  /** Whatever names it: a field label, a column heading or a JSON key. Passages with one context are a column. */
  context?: string;
  /** Text to read before and after it, such as the question that it answers. Nothing is found in these. */
  before?: string;
  after?: string;
  /** A heading or a key, which is someone's data only if that is plain. */
  isHeading?: boolean;
  /** For a piece of a longer text: the row of headings or the statement that it goes on from. */
  opening?: string;
}

/** In UTF-16 offsets. The end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** How a value is written where it stands, such as in a JSON string. */
export interface Syntax {
  /** The value that a stretch of the source stands for. */
  read: (source: string) => string;
  /** The source for a value that takes the place of `original`. */
  write: (value: string, original: string) => string;
}

/** Personal data in a passage. */
export interface Finding extends Span {
  type: string;
  score: number;
  /** What gave it away: `label`, `heading`, `column`, `model`, `repeat`, the policy, or the name of a shape. */
  reason?: string;
  /** With none, the value is written as it is. */
  syntax?: Syntax;
}

/** A value that was surely found, for a later task to find again. */
export interface Remembered {
  type: string;
  value: string;
}

/** Finds personal data for one task. A value it has found once, it finds in that call's and all later passages. */
export interface Scanner {
  /** For each passage: the findings that the policy does not keep, in order and not overlapping. */
  find(passages: readonly Passage[]): Finding[][];
}

/** What is known of a value from where it stands. */
export interface Standing {
  /** From a field rule, in place of the type's. */
  action?: Action;
  /** Whose record holds it. */
  subject?: string;
  /** It is written as a number, as in JSON or SQL. */
  isNumber?: boolean;
  /** It is in a FHIR resource, in an element whose form the standard fixes: an id or a reference, or an instant. */
  fhir?: 'id' | 'instant';
}

/** Gives one value one replacement, as the policy says. */
export interface Replacer {
  replace(type: string, value: string, standing?: Standing): string;
  /** Each token given out so far, with its value. */
  readonly tokens: ReadonlyMap<string, string>;
}

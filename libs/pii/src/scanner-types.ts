import type { Action } from '@blotter/policy';
import type { Fields } from './decide/fields';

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
  field?: FieldPath;
}

/** Where a value stands in its record, for a policy's `fields` and `subject`. */
export interface FieldPath {
  /** Its key, index or element. */
  step?: string | number;
  /** Its headings or labels. */
  context?: string;
  contexts?: readonly string[];
  /** Its object, element or row. */
  parent?: FieldPath;
  /** Of an object that is a FHIR resource. */
  resourceType?: string;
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
  /** A number of JSON or SQL, which stays one if its replacement is one. */
  isNumber?: boolean;
}

/** Personal data in a passage. */
export interface Finding extends Span {
  type: string;
  score: number;
  /** What gave it away: `label`, `heading`, `column`, `model`, `repeat`, the policy, or the name of a shape. */
  reason?: string;
  /** With none, the value is written as it is. */
  syntax?: Syntax;
  /** In place of its type's action. */
  action?: Action;
  /** Whose record it stands in. */
  subject?: string;
  /** Of a date: those around it put the day before the month. */
  isDayFirst?: boolean;
  /** The field that it stands in, if that is within its passage. */
  field?: FieldPath;
}

/** A value that was surely found, for a later task to find again. */
export interface Remembered {
  type: string;
  value: string;
  score?: number;
}

/** Finds personal data for one task. A value it has found once, it finds in that call's and all later passages. */
export interface Scanner {
  /** For each passage: the findings that the policy does not keep, in order and not overlapping. */
  find(passages: readonly Passage[]): Finding[][];
  /** The policy's `fields` and `subject`, for a caller that reads a structure itself. */
  readonly fields?: Fields;
  /** The names that `keepPeople` has spared so far. */
  readonly sparedNames?: ReadonlySet<string>;
}

/** What is known of a value from where it stands. */
export interface Standing {
  /** From a field rule, in place of the type's. */
  action?: Action;
  /** Whose record holds it. */
  subject?: string;
  /** It is written as a number, as in JSON or SQL. */
  isNumber?: boolean;
  /** The dates around it put the day before the month. */
  isDayFirst?: boolean;
  /** It is in a FHIR resource, in an element whose form the standard fixes: an id or a reference, an instant or bytes. */
  fhir?: 'id' | 'instant' | 'base64';
}

/** Gives one value one replacement, as the policy says. */
export interface Replacer {
  replace(type: string, value: string, standing?: Standing): string;
  /** Each token given out so far, with its value. */
  readonly tokens: ReadonlyMap<string, string>;
}

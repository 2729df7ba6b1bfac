export {
  detectContents,
  redactContents,
  restoreContent,
  type Content,
  type Entity,
  type RedactedEntity,
} from './contents';
export { KnownValues, SURE } from './decide/known-values';
export { notWithin } from './decide/overlaps';
export { SlowPatternError } from './decide/policy-matchers';
export { repeatsIn } from './decide/repeats';
export { UnreadableScriptError } from './decide/unreadable';
export { labelOfCell, withNameParts } from './labels/headings';
export { detect, redact, restore, type Redaction, type RedactOptions } from './plain-text';
export { createReplacer } from './replace/replacer';
export { replacementOf } from './replace/rewrite-finding';
export { createScanner, DETECTOR_VERSION, loadModel, type TaskScanner } from './scanner';
export type * from './scanner-types';
export { JsonError, pointerOf, readJson, type JsonField } from './structure/json';
export { syntaxOf, viewOf } from './structure/json-syntax';
export { isEmptyName, isNaming, labelFor } from './structure/names';
export { endOfPiece, openingAfter } from './structure/pieces';
export { DELIMITERS, rowAt, type RawCell } from './structure/rows';
export { Table, type CellReading } from './structure/table';
export { LETTERS_AND_DIGITS } from './text/alphabets';

export { detectContents, redactContents, restoreContent, type Entity, type RedactedEntity } from './contents';
export type { Content } from './content-strings';
export { detect, redact, restore, type Redaction, type RedactOptions } from './plain-text';
export { SlowPatternError } from './policy-matchers';
export { createReplacer } from './replace/replacer';
export { labelOfCell, withNameParts } from './rules/headings';
export { createScanner, DETECTOR_VERSION, loadModel } from './scanner';
export type * from './scanner-types';

export { contentOf, countByType, partOf } from './parts';
export type { Redactor } from './redactor';
export { FILE_PROCESSES, Redactors, type Placement } from './redactors';
export { review } from './review';
export { countsOf, detectParts, PasswordNeeded, redactParts, type Found, type Redacted } from './scan-parts';
export { readTokens, type Tokens } from './token-file';

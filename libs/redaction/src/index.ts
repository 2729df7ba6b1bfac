export { FileIdentifier } from './file-identifier';
export { contentOf, countByType, inputOf, partOf } from './parts';
export { FileFault, type Redactor } from './redactor';
export { FILE_PROCESSES, Redactors, type Placement } from './redactors';
export { review, type Approval } from './review';
export { countsOf, detectParts, PasswordNeeded, redactParts, type Found, type Redacted } from './scan-parts';
export { readTokens, type Tokens } from './token-file';

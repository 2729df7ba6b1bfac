export { contentOf, partOf } from './parts';
export { Redactors, type Placement } from './redactors';
export { detectParts, PasswordNeeded, redactParts, type Found, type Redacted } from './scan-parts';

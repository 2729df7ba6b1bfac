export { restorerOf, type LookUp, type Restorer } from './restorer';
export { canonicalToken, formatToken, TOKEN_PATTERN, WRITTEN_TOKEN } from './token';

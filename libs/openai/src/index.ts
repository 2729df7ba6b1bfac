export { AnswerRestorer } from './answer';
export { checkRequest } from './check';
export { putFiles, takeFiles } from './files';
export { isObject, type JsonObject } from './json';
export { piecesOf, withPieces, type Kind, type Piece } from './request';

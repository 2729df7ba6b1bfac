import type { DocumentInput } from './format.js';
import { identify } from './identify/identify.js';

export { detectDocument, type DocumentEntity } from './detect-document.js';
export { DocumentError, type DocumentErrorCode } from './document-error.js';
export type { DocumentInput, Place } from './format.js';
export { collectGarbageEarly } from './heap.js';
export { SUPPORTED_MEDIA_TYPES } from './identify/file-types.js';
export { checkLabels } from './identify/identify.js';
export { closeOcrEngine as closeDocuments } from './image/ocr-engine.js';
export { DEFAULT_LIMITS, type Limits } from './limits.js';
export { type DetectOptions, redactDocument, type RedactedDocument, type RedactOptions } from './redact-document.js';

/** Judges a file's type from its content, name and declared type together. Throws if it will not be accepted. */
export async function identifyDocument(input: DocumentInput): Promise<{ format: string; mediaType: string }> {
  const { format, mediaTypes } = await identify(input);
  return { format, mediaType: mediaTypes[0] };
}

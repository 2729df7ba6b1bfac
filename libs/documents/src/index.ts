import { actionFor, type Policy } from '@blotter/policy';
import type { DocumentInput, PictureOptions } from './format.js';
import { identify, mediaTypeOf } from './identify/identify.js';

export { around } from './core/around.js';
export { keyOfSpot, type Spot } from './core/spared.js';
export { detectDocument, type DocumentEntity } from './detect-document.js';
export { DocumentError, type DocumentErrorCode } from './document-error.js';
export type { DocumentInput, Place } from './format.js';
export { collectGarbageEarly } from './heap.js';
export { SUPPORTED_MEDIA_TYPES } from './identify/file-types.js';
export { charsetOf, checkLabels } from './identify/identify.js';
export { closeOcrEngine as closeDocuments } from './image/ocr-engine.js';
export { mailFormatOf } from './mail/looks-like-mail.js';
export { splitMailbox } from './mail/mailbox.js';
export { DEFAULT_LIMITS, type Limits } from './limits.js';
export { type DetectOptions, redactDocument, type RedactedDocument, type RedactOptions } from './redact-document.js';

/** What a policy says of pictures. Faces stay where people's names do. */
export function pictureOptionsOf(policy: Policy): PictureOptions {
  const { pictures, unreadable } = policy;
  return { pictures, unreadable, keepsFaces: actionFor(policy, 'PERSON') === 'keep' };
}

/** Judges a file's type from its content, name and declared type together. Throws if it will not be accepted. */
export async function identifyDocument(input: DocumentInput): Promise<{ format: string; mediaType: string }> {
  const type = await identify(input);
  return { format: type.format, mediaType: mediaTypeOf(type, input.mediaType) };
}

/** Bytes as plain text, and the function that writes other text in their place, in the same encoding. */
export async function openText(
  bytes: Buffer,
  charset?: string,
): Promise<{ text: string; encode(text: string): Buffer }> {
  return (await import('./text/open-text.js')).openText(bytes, charset);
}

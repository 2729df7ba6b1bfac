import { invalid } from '@blotter/errors';
import { cannotInspect } from './files';
import { isObject, type JsonObject } from './json';
import type { Kind } from './request';

/** Checks only what redacting depends on. The rest is for the provider to judge. */
export function checkRequest(kind: Kind, body: unknown): JsonObject {
  if (!isObject(body)) throw invalid('The body must be a JSON object.');
  if (kind === 'chat' && !(Array.isArray(body.messages) && body.messages.every(isObject)))
    throw invalid('messages must be a list of objects.');
  if (kind === 'embeddings' && [body.input].flat().some((input) => typeof input !== 'string')) {
    throw body.input === undefined
      ? invalid('input is required.')
      : cannotInspect(
          'An input that is not text, such as token numbers,',
          'Send strings; in LangChain, set check_embedding_ctx_length=False',
        );
  }
  return body;
}

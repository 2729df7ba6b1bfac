import { logError } from '@blotter/config';
import { translateOutage } from '@blotter/db';
import { BlotterError } from '@blotter/errors';
import type { FastifyReply } from 'fastify';

/** The error to tell a caller. What is not meant for callers is logged, and its message is kept from them. */
export function publicError(thrown: unknown): BlotterError {
  const error = translateOutage(thrown);
  if (error instanceof BlotterError) {
    if (error.cause) logError('A call found a server unavailable', error);
    return error;
  }
  logError('A call failed', error);
  return new BlotterError('internal', "Internal error. The gateway's log has the details.");
}

export function sendError(reply: FastifyReply, { status, body }: { status: number; body: object }): void {
  if (status === 401) reply.header('www-authenticate', 'Bearer realm="blotter"');
  if ((status === 429 || status === 503) && !reply.hasHeader('retry-after')) reply.header('retry-after', '1');
  void reply.code(status).type('application/json').send(body);
}

import { parseJson } from '@blotter/a2a';
import type { Settings } from '@blotter/config';
import { BlotterError } from '@blotter/errors';
import type { FastifyRequest } from 'fastify';
import type { Visitor } from '../access/memory';

export type Request = FastifyRequest<{
  Querystring: Record<string, string | string[] | undefined>;
  Params: Record<string, string>;
}>;

/** A request that has passed the guard. */
export type CallerRequest = Request & { user: Visitor };

export function jsonBody({ body, headers }: Request, { maxJsonDepth }: Settings): unknown {
  if (!/^application\/([\w.-]+\+)?json\b/i.test(headers['content-type'] ?? 'application/json')) {
    throw new BlotterError(
      'unsupported-content',
      'The body must be JSON. Send the header Content-Type: application/json.',
    );
  }
  return parseJson(body as Buffer | undefined, maxJsonDepth);
}

export const first = (value: string | string[] | undefined): string | undefined =>
  Array.isArray(value) ? value[0] : value;

export const requestedVersion = ({ headers, query }: Request): string | undefined =>
  first(headers['a2a-version']) || first(query['A2A-Version']) || undefined;

import { BlotterError } from '@blotter/errors';
import type { Dialect } from './dialect';
import { readTaskRef } from './shapes';
import * as v03Requests from './v03/requests';
import * as v03Responses from './v03/responses';
import * as v1Requests from './v1/requests';
import * as v1Responses from './v1/responses';

export const V03: Dialect = { version: '0.3', readTaskRef, ...v03Requests, ...v03Responses };
export const V1: Dialect = { version: '1.0', readTaskRef, ...v1Requests, ...v1Responses };

/** The dialect for an `A2A-Version`. Its patch number does not count. */
export function negotiate(requested: string, offered: readonly Dialect['version'][]): Dialect {
  const version = /^\s*(\d+\.\d+)(\.\d+)?\s*$/.exec(requested)?.[1];
  const dialect = [V1, V03].find((candidate) => candidate.version === version && offered.includes(candidate.version));
  if (dialect) return dialect;
  const cure =
    offered.length > 0 ? `Send the header A2A-Version: ${offered.join(' or ')}.` : 'Use JSON-RPC 0.3 at /a2a.';
  throw new BlotterError(
    'unsupported-version',
    `A2A version ${version ?? 'as requested'} is not supported here. ${cure}`,
  );
}

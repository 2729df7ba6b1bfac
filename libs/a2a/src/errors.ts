import type { BlotterError, ErrorCode } from '@blotter/errors';

interface ErrorForms {
  jsonRpc: number;
  http: number;
  grpc: keyof typeof GRPC_CODES;
  reason: string;
}

const GRPC_CODES = {
  INVALID_ARGUMENT: 3,
  NOT_FOUND: 5,
  PERMISSION_DENIED: 7,
  RESOURCE_EXHAUSTED: 8,
  FAILED_PRECONDITION: 9,
  UNIMPLEMENTED: 12,
  INTERNAL: 13,
  UNAVAILABLE: 14,
  UNAUTHENTICATED: 16,
};

const form = (jsonRpc: number, http: number, grpc: ErrorForms['grpc'], reason: string) => ({
  jsonRpc,
  http,
  grpc,
  reason,
});

// A2A gives no JSON-RPC code to authentication or overload, so those use the generic -32000 and their HTTP status.
const FORMS: Record<ErrorCode, ErrorForms> = {
  unparsable: form(-32700, 400, 'INVALID_ARGUMENT', 'PARSE_ERROR'),
  malformed: form(-32600, 400, 'INVALID_ARGUMENT', 'INVALID_REQUEST'),
  'unknown-method': form(-32601, 404, 'UNIMPLEMENTED', 'METHOD_NOT_FOUND'),
  invalid: form(-32602, 400, 'INVALID_ARGUMENT', 'INVALID_PARAMS'),
  'too-large': form(-32600, 413, 'RESOURCE_EXHAUSTED', 'REQUEST_TOO_LARGE'),
  unauthenticated: form(-32000, 401, 'UNAUTHENTICATED', 'UNAUTHENTICATED'),
  forbidden: form(-32000, 403, 'PERMISSION_DENIED', 'PERMISSION_DENIED'),
  'not-found': form(-32601, 404, 'NOT_FOUND', 'NOT_FOUND'),
  conflict: form(-32602, 409, 'FAILED_PRECONDITION', 'CONFLICT'),
  'task-not-found': form(-32001, 404, 'NOT_FOUND', 'TASK_NOT_FOUND'),
  'not-cancelable': form(-32002, 400, 'FAILED_PRECONDITION', 'TASK_NOT_CANCELABLE'),
  'unsupported-operation': form(-32004, 400, 'FAILED_PRECONDITION', 'UNSUPPORTED_OPERATION'),
  'unsupported-content': form(-32005, 400, 'INVALID_ARGUMENT', 'CONTENT_TYPE_NOT_SUPPORTED'),
  'unsupported-version': form(-32009, 400, 'FAILED_PRECONDITION', 'VERSION_NOT_SUPPORTED'),
  'rate-limited': form(-32000, 429, 'RESOURCE_EXHAUSTED', 'RATE_LIMITED'),
  unavailable: form(-32603, 503, 'UNAVAILABLE', 'UNAVAILABLE'),
  internal: form(-32603, 500, 'INTERNAL', 'INTERNAL_ERROR'),
};

/** An error's code in each binding. */
export const errorForms = ({ code }: BlotterError) => ({ ...FORMS[code], grpcCode: GRPC_CODES[FORMS[code].grpc] });

const infoOf = ({ code }: BlotterError) => [
  { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: FORMS[code].reason, domain: 'a2a-protocol.org' },
];

/** A fault in the call itself travels with status 200. What proxies and retry logic act on keeps its own status. */
export function jsonRpcError(error: BlotterError, id: unknown = null): { status: number; body: object } {
  const { jsonRpc, http } = FORMS[error.code];
  const isCallFault = (http === 400 || http === 404) && error.code !== 'not-found';
  return {
    status: isCallFault ? 200 : http,
    body: { jsonrpc: '2.0', id, error: { code: jsonRpc, message: error.message, data: infoOf(error) } },
  };
}

export function restError(error: BlotterError): { status: number; body: object } {
  const { http, grpc } = FORMS[error.code];
  return {
    status: http,
    body: { error: { code: http, status: grpc, message: error.message, details: infoOf(error) } },
  };
}

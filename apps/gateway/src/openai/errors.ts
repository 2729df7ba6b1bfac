import { errorForms } from '@blotter/a2a';
import { EgressError } from '@blotter/egress';
import type { BlotterError } from '@blotter/errors';

const TYPES: Record<number, string> = { 401: 'authentication_error', 403: 'permission_error', 429: 'rate_limit_error' };

export function openAiError(error: BlotterError | EgressError): { status: number; body: object } {
  const [status, message, code] =
    error instanceof EgressError
      ? [502, `The call to the provider failed: ${error.message}.`, 'provider_failed']
      : [errorForms(error).http, error.message, errorForms(error).reason.toLowerCase()];
  const type = TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error');
  return { status, body: { error: { message, type, param: null, code } } };
}

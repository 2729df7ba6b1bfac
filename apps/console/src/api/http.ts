import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import type { Session } from './types';

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly code?: number,
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, status: number) => error instanceof ApiError && error.status === status;

export const SESSION = ['session'];

/** A 401 may also mean a wrong password, and a 403 a lost scope, so the gateway is asked how the session stands. */
function onError(error: Error) {
  if (hasStatus(error, 401) || hasStatus(error, 403)) void cache.invalidateQueries({ queryKey: SESSION });
}

export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  // The gateway may be on this machine, so the browser's idea of being offline does not count.
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always', gcTime: 0 } },
});

const PATIENCE_MS = 15_000;

interface Options {
  method?: string;
  body?: unknown;
  headers?: Record<string, string>;
}

/** Gives the reply's JSON, or throws the gateway's own message, which names the cause and the cure. */
export async function request<T>(path: string, { method, body, headers }: Options = {}): Promise<T> {
  const csrfToken = cache.getQueryData<Session | null>(SESSION)?.csrfToken ?? '';
  const response = await fetch(path, {
    method: method ?? (body === undefined ? 'GET' : 'POST'),
    headers: {
      'x-csrf-token': csrfToken,
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...headers,
    },
    body: JSON.stringify(body),
    // A gateway that hangs must not look well. An upload takes as long as it takes.
    signal: body === undefined ? AbortSignal.timeout(PATIENCE_MS) : undefined,
  }).catch(() => {
    throw new ApiError('Blotter does not answer. Check that it is running and that you are online.', 0);
  });
  if (response.status === 204) return undefined as T;
  const reply = (await response.json().catch(() => undefined)) as
    { error?: { code: number; message: string } } | undefined;
  if (response.ok && reply && !reply.error) return reply as T;
  const message = reply?.error?.message ?? `Something other than Blotter answered, with status ${response.status}.`;
  throw new ApiError(message, response.status, reply?.error?.code);
}

export function withQuery(path: string, parameters: Record<string, string | number | boolean | undefined>): string {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== '');
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

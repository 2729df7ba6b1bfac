import { EgressError, retryAfterMs, type Egress } from '@blotter/egress';
import { codeOf } from '@blotter/errors';

const CALL_TIMEOUT_MS = 300_000;
const MAX_REDIRECTS = 3;
const MAX_REPLY_BYTES = 100 * 2 ** 20;
const BUSY = [408, 429, 502, 503, 504];

export interface Agent {
  url: string;
  token?: string;
}

/** The same request may succeed in a moment. */
export class PassingFault extends Error {
  constructor(
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

/** No try will fare better. */
export class LastingFault extends Error {}

/** The `fetch` of an agent's client. It gives whole replies, and sorts faults into those that pass and those that last. */
export function agentFetch(egress: Egress, agent: Agent): typeof fetch {
  async function fetchOnce(url: URL, init?: RequestInit): Promise<Response> {
    const headers = new Headers(init?.headers);
    // A card may point to another host, which does not get the credential.
    if (agent.token && url.origin === new URL(agent.url).origin) headers.set('authorization', `Bearer ${agent.token}`);
    const signal = AbortSignal.timeout(CALL_TIMEOUT_MS);
    try {
      const response = await egress.fetch(url, { ...init, headers: [...headers], signal, redirect: 'manual' });
      return new Response(await bodyOf(response), response);
    } catch (error) {
      const cause = (error as Error).cause ?? error;
      if (cause instanceof EgressError) throw new LastingFault(cause.message);
      throw new PassingFault(`the connection failed (${codeOf(cause) ?? (error as Error).name})`);
    }
  }

  return async (input, init) => {
    let url = new URL(input instanceof Request ? input.url : input);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await fetchOnce(url, init);
      const { status, headers } = response;
      if (BUSY.includes(status))
        throw new PassingFault(`it answered with HTTP ${status}`, retryAfterMs(headers.get('retry-after')));
      if (status < 300 || status >= 400) return response;
      const next = URL.parse(headers.get('location') ?? '', url.href);
      // The other redirects would turn a POST into a GET.
      const keepsRequest = status === 307 || status === 308 || (init?.method ?? 'GET') === 'GET';
      if (!keepsRequest || next?.origin !== url.origin)
        throw new LastingFault(`it redirects elsewhere with HTTP ${status}. Give its final URL, also in its card`);
      url = next;
    }
    throw new LastingFault(`it redirects more than ${MAX_REDIRECTS} times`);
  };
}

async function bodyOf({ body }: Response): Promise<Buffer | null> {
  if (!body) return null;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > MAX_REPLY_BYTES)
      throw new EgressError(`its reply is larger than ${MAX_REPLY_BYTES} bytes`, 'too-large');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

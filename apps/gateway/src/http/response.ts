import { once } from 'node:events';
import type { ServerResponse } from 'node:http';

const STALLED_READER_MS = 60_000;

export const STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache',
  'x-accel-buffering': 'no',
};

/** Aborts once the response is over, or the caller has hung up. */
export function whenClosed(response: ServerResponse): AbortSignal {
  const closed = new AbortController();
  if (response.destroyed) closed.abort();
  else response.once('close', () => closed.abort());
  return closed.signal;
}

/** Writes, and waits until the socket has taken it. A reader that stalls loses its connection. */
export async function write(response: ServerResponse, chunk: string | Buffer, closed: AbortSignal): Promise<void> {
  if (response.write(chunk)) return;
  const patience = setTimeout(() => response.destroy(), STALLED_READER_MS);
  await once(response, 'drain', { signal: closed }).finally(() => clearTimeout(patience));
}

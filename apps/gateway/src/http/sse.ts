import type { BlotterError } from '@blotter/errors';
import type { FastifyReply } from 'fastify';
import { once } from 'node:events';
import type { WireStream } from '../a2a/operations';
import { publicError } from './errors';

const HEADERS = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache', 'x-accel-buffering': 'no' };
const STALLED_READER_MS = 60_000;

interface Framing {
  item(body: object): object;
  error(error: BlotterError): object;
}

/** Sends a stream as server-sent events. The next event is not read until the socket has taken the last. */
export async function sendEvents(reply: FastifyReply, stream: WireStream, framing: Framing): Promise<void> {
  const response = reply.hijack().raw;
  const closed = new AbortController();
  response
    .on('close', () => closed.abort())
    .writeHead(200, HEADERS)
    .flushHeaders();
  if (response.destroyed) return;
  try {
    for await (const event of stream(closed.signal)) {
      if (
        response.write(
          event ? `id: ${event.id}\ndata: ${JSON.stringify(framing.item(event.body))}\n\n` : ': keep-alive\n\n',
        )
      )
        continue;
      const patience = setTimeout(() => response.destroy(), STALLED_READER_MS);
      await once(response, 'drain', closed).finally(() => clearTimeout(patience));
    }
  } catch (error) {
    if (!closed.signal.aborted)
      response.write(`event: error\ndata: ${JSON.stringify(framing.error(publicError(error)))}\n\n`);
  }
  response.end();
}

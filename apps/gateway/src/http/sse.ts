import type { BlotterError } from '@blotter/errors';
import type { FastifyReply } from 'fastify';
import type { WireStream } from '../a2a/operations';
import { publicError } from './errors';
import { STREAM_HEADERS, whenClosed, write } from './response';

interface Framing {
  item(body: object): object;
  error(error: BlotterError): object;
}

/** Sends a stream as server-sent events. The next event is not read until the socket has taken the last. */
export async function sendEvents(reply: FastifyReply, stream: WireStream, framing: Framing): Promise<void> {
  const response = reply.hijack().raw;
  const closed = whenClosed(response);
  response.writeHead(200, STREAM_HEADERS).flushHeaders();
  if (closed.aborted) return;
  try {
    for await (const event of stream(closed)) {
      const text = event
        ? `id: ${event.id}\ndata: ${JSON.stringify(framing.item(event.body))}\n\n`
        : ': keep-alive\n\n';
      await write(response, text, closed);
    }
  } catch (error) {
    if (!closed.aborted) response.write(`event: error\ndata: ${JSON.stringify(framing.error(publicError(error)))}\n\n`);
  }
  response.end();
}

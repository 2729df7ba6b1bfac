import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** A webhook receiver on loopback. `mode` is the status that it answers with, or 'hang'. */
export async function startReceiver(mode = 200) {
  const receiver = { mode, received: [], refused: 0, url: '', close: () => server.close().closeAllConnections() };
  const server = createServer(async (request, response) => {
    const body = JSON.parse(await text(request));
    if (receiver.mode === 200) receiver.received.push({ headers: request.headers, body });
    else receiver.refused++;
    if (receiver.mode !== 'hang') response.writeHead(receiver.mode, { location: receiver.redirectTo ?? '' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  receiver.url = `http://127.0.0.1:${server.address().port}/hook`;
  return receiver;
}

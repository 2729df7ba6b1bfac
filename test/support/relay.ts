import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A TCP address on loopback that leads to `target`, which may be changed as a DNS name's may. */
export async function startRelay(target) {
  const links = new Set();
  const server = createServer((near) => {
    const far = connect(relay.target);
    const link = [near, far];
    links.add(link);
    far.on('data', ({ length }) => (relay.bytesBack += length));
    near.pipe(far).pipe(near);
    for (const socket of link) socket.on('error', () => undefined).on('close', () => cut(link));
  });
  function cut(link) {
    links.delete(link);
    for (const socket of link) socket.destroy();
  }
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const relay = {
    target,
    port: server.address().port,
    bytesBack: 0,
    /** The open connections carry nothing more, and are not closed. */
    goSilent: () => links.forEach((link) => link.forEach((socket) => socket.unpipe().resume())),
    close: () => server.close() && links.forEach(cut),
  };
  return relay;
}

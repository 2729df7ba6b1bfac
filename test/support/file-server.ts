import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { generate } from 'selfsigned';

/** An HTTPS server on loopback. A process trusts it through `NODE_EXTRA_CA_CERTS: certificate`. */
export async function startFileServer(folder) {
  const altNames = [
    { type: 2, value: 'localhost' },
    { type: 7, ip: '127.0.0.1' },
  ];
  const pems = await generate([{ name: 'commonName', value: 'localhost' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames }],
  });
  const certificate = join(folder, 'certificate.pem');
  writeFileSync(certificate, pems.cert);

  const routes = new Map();
  const requests = [];
  const server = createServer({ key: pems.private, cert: pems.cert }, (request, response) => {
    requests.push(request.url);
    const route = routes.get(request.url.split('?')[0]);
    if (typeof route === 'function') route(response, request);
    else response.writeHead(route === undefined ? 404 : 200).end(route);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `https://127.0.0.1:${server.address().port}`;
  return {
    origin,
    certificate,
    requests,
    /** Serves content, or whatever a handler writes, and gives a file part for it. */
    serve(path, route, file = {}) {
      routes.set(path, route);
      return { kind: 'file', file: { uri: origin + path, ...file } };
    },
    close: () => server.close().closeAllConnections(),
  };
}

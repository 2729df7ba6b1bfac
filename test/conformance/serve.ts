// Serves Blotter for the A2A conformance suite, which sends no credentials, behind proxies that add a key.
import { createServer, request } from 'node:http';
import http2 from 'node:http2';
import { API_KEY, Installation } from '../support/installation';

const [FRONT, BACK, PORT, GRPC_PORT] = ['127.0.0.1', '127.0.0.2', 9999, 9998];
const credential = { 'x-api-key': API_KEY };

function proxyHttp() {
  createServer(({ url, method, headers }, response) => {
    const upstream = request(
      { host: BACK, port: PORT, path: url, method, headers: { ...headers, ...credential } },
      (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    response.req.pipe(upstream.on('error', () => response.destroy()));
    response.on('close', () => upstream.destroy());
  }).listen(PORT, FRONT);
}

function proxyGrpc() {
  const session = http2.connect(`http://${BACK}:${GRPC_PORT}`);
  const server = http2.createServer().listen(GRPC_PORT, FRONT);
  server.on('stream', (stream, headers) => {
    const upstream = session.request({ ...headers, ...credential });
    let trailers = {};
    upstream.on('trailers', (received) => (trailers = received));
    upstream.on('response', (received) => {
      if (stream.destroyed) return;
      if ('grpc-status' in received) return stream.respond(received, { endStream: true });
      stream.respond(received, { waitForTrailers: true });
      upstream.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)));
    });
    stream.on('error', () => undefined).on('close', () => upstream.close(http2.constants.NGHTTP2_CANCEL));
    stream.pipe(upstream.on('error', () => stream.destroy()));
  });
}

async function main() {
  // The suite registers webhooks on public hosts, which are neither looked up nor called.
  const loopback = 'localhost,127.0.0.1';
  const settings = {
    HOST: BACK,
    PORT,
    GRPC_PORT,
    PUBLIC_URL: `http://${FRONT}:${PORT}`,
    EGRESS_ALLOW: loopback,
    EGRESS_ONLY: loopback,
  };
  const installation = new Installation({ ...settings, SKILLS: 'test/conformance/skill.mjs' });
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => installation.remove().then(() => process.exit()));
  await installation.start();
  await installation.sql(`UPDATE environments SET default_skill = 'conformance'`);
  proxyHttp();
  proxyGrpc();
  console.log(`Point the suite at ${settings.PUBLIC_URL}`);
}

void main();

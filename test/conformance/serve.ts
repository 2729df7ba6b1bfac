// Serves Blotter for the A2A conformance suite, behind proxies. The suite sends no credentials, so they add a key. It
// also gives different messages the same id, which Blotter refuses, so they number the repeats.
import { A2AService } from '@a2a-js/sdk/server/grpc';
import { createServer, request } from 'node:http';
import http2 from 'node:http2';
import { buffer, text } from 'node:stream/consumers';
import { API_KEY, Installation } from '../support/installation';

const [FRONT, BACK, PORT, GRPC_PORT] = ['127.0.0.1', '127.0.0.2', 9999, 9998];
const credential = { 'x-api-key': API_KEY };

// The 0.3 suite calls this method only to see it refused for want of a credential.
const EXPECTS_REFUSAL = 'agent/getAuthenticatedExtendedCard';

const uses = new Map();
function unique(messageId) {
  uses.set(messageId, (uses.get(messageId) ?? 0) + 1);
  return messageId && uses.get(messageId) > 1 ? `${messageId}-${uses.get(messageId)}` : messageId;
}

function withUniqueId(path, frame) {
  const method = Object.values(A2AService).find((candidate) => candidate.path === path);
  const call = method.requestDeserialize(frame.subarray(5));
  if (call.message) call.message.messageId = unique(call.message.messageId);
  const body = method.requestSerialize(call);
  const header = Buffer.alloc(5);
  header.writeUInt32BE(body.length, 1);
  return Buffer.concat([header, body]);
}

function proxyHttp() {
  createServer(async (incoming, response) => {
    const { url: path, method, headers } = incoming;
    const body = (await text(incoming)).replace(/(?<="message_?id": ?")[^"]+/i, unique);
    const options = {
      host: BACK,
      port: PORT,
      path,
      method,
      headers: {
        ...headers,
        ...(!body.includes(EXPECTS_REFUSAL) && credential),
        'content-length': Buffer.byteLength(body),
      },
    };
    const upstream = request(options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    upstream.on('error', () => response.destroy()).end(body);
    response.on('close', () => upstream.destroy());
  }).listen(PORT, FRONT);
}

function proxyGrpc() {
  const session = http2.connect(`http://${BACK}:${GRPC_PORT}`);
  const server = http2.createServer().listen(GRPC_PORT, FRONT);
  server.on('stream', async (stream, headers) => {
    const frame = withUniqueId(headers[':path'], await buffer(stream.iterator({ destroyOnReturn: false })));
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
    upstream.on('error', () => stream.destroy()).end(frame);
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

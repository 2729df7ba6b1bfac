import { FREE_BYTES, noteArrival, pace, type Room } from '@blotter/async';
import type { Credentials } from '@blotter/identity';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Readable } from 'node:stream';
import type { Memory } from '../access/memory';
import { bearerToken } from '../access/strategies';
import { first } from './request';

// A peer that moves no byte of a large body for this long loses its connection, and with that its room.
const STALLED_MS = 30_000;

const rooms = new WeakMap<FastifyRequest, Room>();

/** Leaves a large body in the network until the gateway has room for it. */
export function boundLargeBodies(fastify: FastifyInstance, memory: Memory, credentials: Credentials): void {
  async function makeRoom(request: FastifyRequest, reply: FastifyReply, bytes: number): Promise<void> {
    const { 'x-api-key': key, authorization = '' } = request.headers;
    // Whoever is not known by a key or token shares one turn. The guards refuse, once the body is there.
    const caller = await credentials.authenticate(first(key) ?? bearerToken(authorization)).catch(() => undefined);
    const room = memory.roomForBody(caller?.organizationId ?? 'unknown', reply.raw);
    rooms.set(request, room);
    await room.take(bytes);
    dropIfStalled(reply);
    request.raw.once('end', () => reply.raw.setTimeout(0));
  }

  /** A body of unknown length is taken for the largest once it is no longer small. */
  async function* metered(request: FastifyRequest, reply: FastifyReply, body: Readable): AsyncGenerator<Buffer> {
    let bytes = 0;
    try {
      for await (const chunk of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
        bytes += chunk.length;
        if (bytes > FREE_BYTES && !rooms.has(request)) await makeRoom(request, reply, request.routeOptions.bodyLimit);
        yield chunk;
      }
    } finally {
      body.resume();
    }
  }

  fastify.server.on('connection', noteArrival);
  fastify.addHook('preParsing', (request, reply, body, done) => {
    if (request.headers['transfer-encoding']) {
      const stream = Readable.from(metered(request, reply, body), { objectMode: false });
      reply.raw.once('close', () => stream.destroy());
      return done(null, stream);
    }
    const bytes = Number(request.headers['content-length'] ?? 0);
    if (bytes <= FREE_BYTES || bytes > request.routeOptions.bodyLimit) return done(null, body);
    makeRoom(request, reply, bytes).then(() => done(null, body), done);
  });
  fastify.addHook('preHandler', (request, _reply, done) => {
    const turn = pace((request.body as Buffer | undefined)?.length ?? 0);
    if (turn) void turn.then(() => done());
    else done();
  });
  fastify.addHook('onSend', (_request, reply, payload, done) => {
    if (typeof payload === 'string' && payload.length > FREE_BYTES) dropIfStalled(reply);
    done(null, payload);
  });
}

/** Lets go of a body that has been acted on, so that a call which goes on to wait holds no room. */
export function forgetBody(request: FastifyRequest): void {
  request.body = undefined;
  rooms.get(request)?.close();
}

const dropIfStalled = ({ raw }: FastifyReply) => raw.setTimeout(STALLED_MS, () => raw.destroy());

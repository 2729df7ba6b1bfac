import { endpointsOf } from '@blotter/a2a';
import { Credentials } from '@blotter/identity';
import { CoreModule, NEST_OPTIONS, type Core } from '@blotter/runtime';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance } from 'fastify';
import { Memory } from './access/memory';
import { GatewayModule } from './gateway.module';
import { allowOtherOrigins } from './http/cors';
import { boundLargeBodies } from './http/large-bodies';
import { proxyTrust } from './http/proxies';
import { acceptKeysInUrls } from './presidio/basic-auth';

const API_BODY_BYTES = 1024 * 1024;
// Room for a policy's longest lists, also with every character escaped.
const ENVIRONMENT_BODY_BYTES = 32 * 1024 * 1024;

export async function createGateway(core: Core): Promise<NestFastifyApplication> {
  const { standard, handoff } = endpointsOf(core.settings);
  const bodyLimits: [path: string, bytes: number][] = [
    [standard.path, standard.maxBodyBytes],
    [handoff.path, handoff.maxBodyBytes],
    ['/openai/', standard.maxBodyBytes],
    ['/presidio/', standard.maxBodyBytes],
    ['/api/environments/', ENVIRONMENT_BODY_BYTES],
  ];
  const adapter = new FastifyAdapter({
    requestTimeout: 300_000,
    routerOptions: { ignoreTrailingSlash: true },
    return503OnClosing: false,
    forceCloseConnections: false,
    skipMiddie: true,
    trustProxy: proxyTrust(core.settings.trustedProxies),
  });
  const fastify = adapter.getInstance<FastifyInstance>();
  // Bodies stay bytes until the caller is known, and each binding reports its own parse errors.
  fastify.removeAllContentTypeParsers();
  // JSON is named because Fastify caches the look-up of a named type only.
  for (const type of ['application/json', '*'])
    fastify.addContentTypeParser(type, { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  fastify.addHook('onRoute', (route) => {
    route.bodyLimit = bodyLimits.find(([path]) => route.url.startsWith(path))?.[1] ?? API_BODY_BYTES;
    // Secrets are shown here, and a cookie does not keep caches from storing an answer.
    if (!route.url.startsWith('/api/')) return;
    route.onSend = (_request, reply, payload, done) => {
      reply.header('cache-control', 'no-store');
      done(null, payload);
    };
  });

  const root = { module: GatewayModule, imports: [CoreModule.with(core)] };
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, { ...NEST_OPTIONS, bodyParser: false });
  allowOtherOrigins(fastify);
  acceptKeysInUrls(fastify);
  boundLargeBodies(fastify, app.get(Memory), app.get(Credentials));
  await app.listen({ port: core.settings.port, host: core.settings.host, backlog: 4096 });
  return app;
}

import { endpointsOf } from '@blotter/a2a';
import { CoreModule, NEST_OPTIONS, type Core } from '@blotter/runtime';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { GatewayModule } from './gateway.module';

const API_BODY_BYTES = 1024 * 1024;

export async function createGateway(core: Core): Promise<NestFastifyApplication> {
  const { standard, handoff } = endpointsOf(core.settings);
  const adapter = new FastifyAdapter({
    requestTimeout: 300_000,
    routerOptions: { ignoreTrailingSlash: true },
    return503OnClosing: false,
    forceCloseConnections: false,
    skipMiddie: true,
  });
  const fastify = adapter.getInstance();
  // Bodies stay bytes until the caller is known, and each binding reports its own parse errors.
  fastify.removeAllContentTypeParsers();
  // JSON is named because Fastify caches the look-up of a named type only.
  for (const type of ['application/json', '*'])
    fastify.addContentTypeParser(type, { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  fastify.addHook('onRoute', (route) => {
    route.bodyLimit =
      [standard, handoff].find(({ path }) => route.url.startsWith(path))?.maxBodyBytes ?? API_BODY_BYTES;
    // Secrets are shown here, and a cookie does not keep caches from storing an answer.
    if (!route.url.startsWith('/api/')) return;
    route.onSend = (_request, reply, payload, done) => {
      reply.header('cache-control', 'no-store');
      done(null, payload);
    };
  });

  const root = { module: GatewayModule, imports: [CoreModule.with(core)] };
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, { ...NEST_OPTIONS, bodyParser: false });
  await app.listen({ port: core.settings.port, host: core.settings.host, backlog: 4096 });
  return app;
}

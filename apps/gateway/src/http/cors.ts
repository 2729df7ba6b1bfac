import type { FastifyInstance } from 'fastify';

/**
 * Lets pages of any origin call with a key or token of their own. Credentials are never allowed, so a browser shows
 * them nothing that it fetched with a session's cookie.
 */
export function allowOtherOrigins(fastify: FastifyInstance): void {
  fastify.addHook('onRequest', ({ method, headers }, reply, done) => {
    // A cache may pass the answer to a GET on to a page.
    if (!headers.origin && method !== 'GET') return done();
    // On the raw response, which streams write to.
    reply.raw.setHeader('access-control-allow-origin', '*').setHeader('access-control-expose-headers', '*');
    if (method !== 'OPTIONS' || !headers['access-control-request-method']) return done();
    void reply
      .code(204)
      .headers({
        'access-control-allow-methods': 'GET, POST, PUT, PATCH, DELETE',
        // A wildcard would not cover Authorization.
        'access-control-allow-headers': headers['access-control-request-headers'] ?? '',
        'access-control-max-age': 7200,
      })
      .send();
  });
}

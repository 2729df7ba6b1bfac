import { isId } from '@blotter/crypto';
import type { FastifyInstance } from 'fastify';

/**
 * Presidio has no credentials, so its clients can often be given only a URL. Under `/presidio`, the password of HTTP
 * Basic is therefore the key, and a user name that is an id picks the environment.
 */
export function acceptKeysInUrls(fastify: FastifyInstance): void {
  fastify.addHook('onRequest', ({ url, raw: { headers } }, _reply, done) => {
    const encoded = url.startsWith('/presidio/') && /^basic\s+(\S+)$/i.exec(headers.authorization ?? '')?.[1];
    if (encoded) {
      const [user = '', ...password] = Buffer.from(encoded, 'base64').toString().split(':');
      headers.authorization = `Bearer ${password.join(':')}`;
      if (isId(user)) headers['x-blotter-environment'] ??= user;
    }
    done();
  });
}

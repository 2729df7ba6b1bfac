import { Settings } from '@blotter/config';
import { Keyring } from '@blotter/crypto';
import { OAuthClients, OAuthRecords } from '@blotter/identity';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Provider } from 'oidc-provider';
import { AUTHORIZE_PATH, TOKEN_PATH } from './paths';

const ROUTES = [
  ['GET', AUTHORIZE_PATH],
  ['GET', `${AUTHORIZE_PATH}/:uid`],
  ['POST', TOKEN_PATH],
] as const;

/** Hands the protocol's endpoints to oidc-provider, which is loaded when the first is called. */
@Injectable()
export class OAuthServer implements OnModuleInit {
  private loading?: Promise<Provider>;

  constructor(
    private readonly host: HttpAdapterHost,
    private readonly settings: Settings,
    private readonly keyring: Keyring,
    private readonly records: OAuthRecords,
    private readonly clients: OAuthClients,
  ) {}

  get provider(): Promise<Provider> {
    return (this.loading ??= import('./create-provider.js').then(({ createProvider }) =>
      createProvider(this.settings, this.keyring, this.records, this.clients),
    ));
  }

  onModuleInit(): void {
    // As a hook, which runs before Fastify takes the body that the provider reads for itself.
    const onRequest = async (request: FastifyRequest, reply: FastifyReply) => {
      const answer = (await this.provider).callback();
      await answer(request.raw, reply.hijack().raw);
    };
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    for (const [method, url] of ROUTES) fastify.route({ method, url, onRequest, handler: () => undefined });
  }
}

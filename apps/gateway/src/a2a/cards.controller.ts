import { endpointsOf, negotiate, type Endpoint, type Endpoints } from '@blotter/a2a';
import { Settings } from '@blotter/config';
import { Controller, Get, Req, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { requestedVersion, type Request } from '../http/request';
import { Cards, JWKS_PATH } from './cards';

const CARD_PATH = '/.well-known/agent-card.json';

@Controller()
export class CardsController {
  private readonly endpoints: Endpoints;
  private readonly startedAt = new Date().toUTCString();

  constructor(
    private readonly cards: Cards,
    settings: Settings,
  ) {
    this.endpoints = endpointsOf(settings);
  }

  @Get([CARD_PATH, `/a2a${CARD_PATH}`])
  standard(@Req() request: Request, @Res() reply: FastifyReply): void {
    this.send(this.endpoints.standard, request, reply);
  }

  @Get(`/rest/a2a${CARD_PATH}`)
  handoff(@Req() request: Request, @Res() reply: FastifyReply): void {
    this.send(this.endpoints.handoff, request, reply);
  }

  @Get(JWKS_PATH)
  keys(): object {
    return this.cards.jwks;
  }

  private send(endpoint: Endpoint, request: Request, reply: FastifyReply): void {
    // The card is how a client learns which versions there are, so it is given whatever version is asked for.
    const { versions } = endpoint;
    const version = versions.find((offered) => requestedVersion(request)?.startsWith(offered)) ?? versions.at(-1)!;
    const { body, etag } = this.cards.public(endpoint, negotiate(version, versions));
    reply.headers({
      etag,
      'last-modified': this.startedAt,
      'cache-control': 'public, max-age=300',
      vary: 'A2A-Version',
      'access-control-allow-origin': '*',
    });
    if (request.headers['if-none-match']?.includes(etag)) void reply.code(304).send();
    else void reply.type('application/json').send(body);
  }
}

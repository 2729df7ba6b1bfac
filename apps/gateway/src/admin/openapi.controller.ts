import { oauthFlows } from '@blotter/a2a';
import { Settings, VERSION } from '@blotter/config';
import { Controller, Get, type Type } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { SessionCookies } from '../access/session-cookies';
import { oauthFacts } from '../oauth/paths';
import { Describe } from './decorators';
import { pathsOf } from './openapi';

@Controller('api')
export class OpenApiController {
  private document?: object;

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly cookies: SessionCookies,
    private readonly settings: Settings,
  ) {}

  @Get('openapi.json')
  @Describe('This description')
  get(): object {
    return (this.document ??= this.describe());
  }

  private describe(): object {
    const { publicUrl } = this.settings;
    const securitySchemes = {
      apiKey: { type: 'apiKey', in: 'header', name: 'X-API-Key' },
      bearer: { type: 'http', scheme: 'bearer' },
      oauth2: { type: 'oauth2', flows: oauthFlows(oauthFacts(publicUrl)) },
      session: {
        type: 'apiKey',
        in: 'cookie',
        name: this.cookies.name,
        description: 'With X-CSRF-Token, unless it is a GET.',
      },
    };
    return {
      openapi: '3.1.0',
      info: { title: 'Blotter', version: VERSION, description: 'What Blotter serves besides A2A.' },
      servers: [{ url: publicUrl }],
      security: Object.keys(securitySchemes).map((name) => ({ [name]: [] })),
      components: { securitySchemes },
      paths: pathsOf(this.discovery.getControllers().map(({ metatype }) => metatype as Type<object>)),
    };
  }
}

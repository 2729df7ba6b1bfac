import {
  OAuthClientInput,
  OAuthClientList,
  OAuthClients,
  OAuthClientView,
  OAuthClientWithSecret,
  type Caller,
} from '@blotter/identity';
import { Controller, Delete, Get, HttpCode, Param, Post, UseGuards } from '@nestjs/common';
import { AdminGuard } from '../access/scope.guards';
import { CallerGuard } from '../access/caller.guard';
import { Describe, Input, Who } from './decorators';

@Controller('api/v1/a2a/oauth-clients')
@UseGuards(CallerGuard, AdminGuard)
export class OAuthClientsController {
  constructor(private readonly clients: OAuthClients) {}

  @Get()
  @Describe('List the OAuth clients', OAuthClientList)
  list(@Who() admin: Caller): Promise<OAuthClientList> {
    return this.clients.list(admin);
  }

  @Post()
  @Describe('Register an OAuth client', OAuthClientWithSecret)
  create(@Who() admin: Caller, @Input(OAuthClientInput) input: OAuthClientInput): Promise<OAuthClientWithSecret> {
    return this.clients.create(admin, input);
  }

  @Post(':id/rotate')
  @HttpCode(200)
  @Describe('Replace the secret of a client, which ends its tokens', OAuthClientWithSecret)
  rotate(@Who() admin: Caller, @Param('id') id: string): Promise<OAuthClientWithSecret> {
    return this.clients.rotate(admin, id);
  }

  @Delete(':id')
  @Describe('Revoke a client and its tokens', OAuthClientView)
  revoke(@Who() admin: Caller, @Param('id') id: string): Promise<OAuthClientView> {
    return this.clients.revoke(admin, id);
  }
}

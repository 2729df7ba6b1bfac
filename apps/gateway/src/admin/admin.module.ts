import { ApiKeys, Consents, Environments, OAuthClients, Organizations, Users, Workspaces } from '@blotter/identity';
import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { ConsentsController } from './consents.controller';
import { EnvironmentsController } from './environments.controller';
import { KeysController } from './keys.controller';
import { OAuthClientsController } from './oauth-clients.controller';
import { OpenApiController } from './openapi.controller';
import { OrganizationsController } from './organizations.controller';
import { PrincipalsController } from './principals.controller';
import { SessionController } from './session.controller';
import { UsersController } from './users.controller';
import { WorkspacesController } from './workspaces.controller';

@Module({
  imports: [DiscoveryModule],
  controllers: [
    OrganizationsController,
    WorkspacesController,
    EnvironmentsController,
    KeysController,
    UsersController,
    OAuthClientsController,
    ConsentsController,
    PrincipalsController,
    SessionController,
    OpenApiController,
  ],
  providers: [Organizations, Workspaces, Environments, ApiKeys, Users, OAuthClients, Consents],
})
export class AdminModule {}

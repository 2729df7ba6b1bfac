import { OAuthClients, OAuthRecords } from '@blotter/identity';
import { Module } from '@nestjs/common';
import { ConsentController } from './consent.controller';
import { MetadataController } from './metadata.controller';
import { OAuthServer } from './oauth.server';

@Module({ controllers: [MetadataController, ConsentController], providers: [OAuthServer, OAuthRecords, OAuthClients] })
export class OAuthModule {}

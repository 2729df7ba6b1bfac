import { Credentials } from '@blotter/identity';
import { Global, Module } from '@nestjs/common';
import { Quotas } from './quotas';
import { ApiKeyStrategy, BearerStrategy } from './strategies';

@Global()
@Module({ providers: [Credentials, ApiKeyStrategy, BearerStrategy, Quotas], exports: [Credentials, Quotas] })
export class AccessModule {}

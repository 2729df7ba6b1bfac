import { Credentials, Sessions, Throttle } from '@blotter/identity';
import { Global, Module } from '@nestjs/common';
import { Memory } from './memory';
import { Quotas } from './quotas';
import { SessionCookies } from './session-cookies';
import { ApiKeyStrategy, BearerStrategy } from './strategies';

const shared = [Credentials, Memory, Quotas, Sessions, SessionCookies];

@Global()
@Module({ providers: [...shared, Throttle, ApiKeyStrategy, BearerStrategy], exports: shared })
export class AccessModule {}

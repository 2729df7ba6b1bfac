import { Credentials, type Caller } from '@blotter/identity';
import { Injectable } from '@nestjs/common';
import { PassportStrategy } from '@nestjs/passport';
import { HeaderAPIKeyStrategy } from 'passport-headerapikey';

export const bearerToken = (authorization: string): string => authorization.replace(/^bearer\s+/i, '');

@Injectable()
export class ApiKeyStrategy extends PassportStrategy(HeaderAPIKeyStrategy, 'api-key') {
  constructor(private readonly credentials: Credentials) {
    super({ header: 'X-API-Key', prefix: '' }, false);
  }

  validate(key: string): Promise<Caller> {
    return this.credentials.authenticate(key);
  }
}

@Injectable()
export class BearerStrategy extends PassportStrategy(HeaderAPIKeyStrategy, 'bearer') {
  constructor(private readonly credentials: Credentials) {
    // The strategy's own prefix would be case-sensitive, which HTTP's schemes are not.
    super({ header: 'Authorization', prefix: '' }, false);
  }

  validate(authorization: string): Promise<Caller> {
    return this.credentials.authenticate(bearerToken(authorization));
  }
}

import type { Session } from '@blotter/identity';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { Request } from '../http/request';
import { SessionCookies } from './session-cookies';

export type SessionRequest = Request & { session: Session };

/** Lets in a user who is signed in, and no other credential. */
@Injectable()
export class SessionGuard implements CanActivate {
  constructor(private readonly cookies: SessionCookies) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<SessionRequest>();
    request.session = await this.cookies.sessionOf(request);
    return true;
  }
}

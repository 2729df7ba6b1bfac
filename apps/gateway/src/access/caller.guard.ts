import { missingCredential, type Caller } from '@blotter/identity';
import { Injectable, type ExecutionContext } from '@nestjs/common';
import { AuthGuard } from '@nestjs/passport';
import type { CallerRequest } from '../http/request';
import { Quotas } from './quotas';
import { SessionCookies } from './session-cookies';

/** Lets in a request that has a good credential and is within its organization's rate. Scopes are each handler's job. */
@Injectable()
export class CallerGuard extends AuthGuard(['api-key', 'bearer']) {
  constructor(
    private readonly quotas: Quotas,
    private readonly cookies: SessionCookies,
  ) {
    super();
  }

  override async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<CallerRequest>();
    const { headers } = request;
    if (!headers['x-api-key'] && !headers.authorization && this.cookies.secretIn(request))
      request.user = (await this.cookies.sessionOf(request)).caller;
    else await super.canActivate(context);
    await this.quotas.admitRequest(request.user.organizationId);
    return true;
  }

  override handleRequest<User = Caller>(error: Error | null, caller: User | false): User {
    if (error || !caller) throw error ?? missingCredential();
    return caller;
  }
}

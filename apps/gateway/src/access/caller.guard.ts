import { missingCredential, type Caller } from '@blotter/identity';
import { Injectable, type ExecutionContext } from '@nestjs/common';
import { AuthGuard } from '@nestjs/passport';
import type { FastifyReply } from 'fastify';
import type { Request } from '../http/request';
import { Memory } from './memory';
import { Quotas } from './quotas';
import { SessionCookies } from './session-cookies';

/** Lets in a request that has a good credential and is within its organization's rate. Scopes are each handler's job. */
@Injectable()
export class CallerGuard extends AuthGuard(['api-key', 'bearer']) {
  constructor(
    private readonly quotas: Quotas,
    private readonly memory: Memory,
    private readonly cookies: SessionCookies,
  ) {
    super();
  }

  override async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<Request & { user: Caller }>();
    const { headers } = request;
    if (!headers['x-api-key'] && !headers.authorization && this.cookies.secretIn(request))
      request.user = (await this.cookies.sessionOf(request)).caller;
    else await super.canActivate(context);
    await this.quotas.admitRequest(request.user.organizationId);
    request.user = this.memory.visitor(request.user, context.switchToHttp().getResponse<FastifyReply>().raw);
    return true;
  }

  override handleRequest<User = Caller>(error: Error | null, caller: User | false): User {
    if (error || !caller) throw error ?? missingCredential();
    return caller;
  }
}

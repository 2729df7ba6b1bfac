import { missingCredential, type Caller } from '@blotter/identity';
import { Injectable, type ExecutionContext } from '@nestjs/common';
import { AuthGuard } from '@nestjs/passport';
import type { CallerRequest } from '../http/request';
import { Quotas } from './quotas';

/** Lets in a request that has a good credential and is within its organization's rate. Scopes are each handler's job. */
@Injectable()
export class CallerGuard extends AuthGuard(['api-key', 'bearer']) {
  constructor(private readonly quotas: Quotas) {
    super();
  }

  override async canActivate(context: ExecutionContext): Promise<boolean> {
    await super.canActivate(context);
    await this.quotas.admitRequest(context.switchToHttp().getRequest<CallerRequest>().user.organizationId);
    return true;
  }

  override handleRequest<User = Caller>(error: Error | null, caller: User | false): User {
    if (error || !caller) throw error ?? missingCredential();
    return caller;
  }
}

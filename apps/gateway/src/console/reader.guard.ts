import { requireScope } from '@blotter/identity';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { CallerRequest } from '../http/request';

/** Lets in those who may know which tasks there are: holders of `a2a` or `audit`. Goes after `CallerGuard`. */
@Injectable()
export class ReaderGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    const { user } = context.switchToHttp().getRequest<CallerRequest>();
    if (!user.scopes.includes('audit')) requireScope(user, 'a2a');
    return true;
  }
}

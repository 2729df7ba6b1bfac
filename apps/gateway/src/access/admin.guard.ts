import { requireScope } from '@blotter/identity';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { CallerRequest } from '../http/request';

/** Goes after `CallerGuard`. */
@Injectable()
export class AdminGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    requireScope(context.switchToHttp().getRequest<CallerRequest>().user, 'admin');
    return true;
  }
}

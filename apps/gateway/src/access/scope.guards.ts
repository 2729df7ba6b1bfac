// Each goes after `CallerGuard`.
import { requireScope, type Scope } from '@blotter/identity';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import type { CallerRequest } from '../http/request';

const needs = (scope: Scope, ...alternatives: Scope[]): CanActivate => ({
  canActivate(context: ExecutionContext) {
    const { user } = context.switchToHttp().getRequest<CallerRequest>();
    if (!alternatives.some((each) => user.scopes.includes(each))) requireScope(user, scope);
    return true;
  },
});

export const AdminGuard = needs('admin');
export const AuditorGuard = needs('audit');
/** Lets in those who answer for what others did. */
export const OverseerGuard = needs('audit', 'restore', 'admin');
/** Lets in those who may know which tasks there are. */
export const ReaderGuard = needs('a2a', 'audit');

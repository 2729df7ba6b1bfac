import { Organizations, PrincipalList, type Caller } from '@blotter/identity';
import { Controller, Get, UseGuards } from '@nestjs/common';
import { CallerGuard } from '../access/caller.guard';
import { OverseerGuard } from '../access/scope.guards';
import { Describe, Who } from './decorators';

@Controller('api/principals')
@UseGuards(CallerGuard, OverseerGuard)
export class PrincipalsController {
  constructor(private readonly organizations: Organizations) {}

  @Get()
  @Describe(
    'Name the users, keys and clients that the audit trail knows by id. Needs audit, restore or admin',
    PrincipalList,
  )
  list(@Who() caller: Caller): Promise<PrincipalList> {
    return this.organizations.principals(caller);
  }
}

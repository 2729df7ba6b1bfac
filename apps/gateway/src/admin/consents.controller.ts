import { ConsentList, Consents, type Caller } from '@blotter/identity';
import { Controller, Delete, Get, HttpCode, Param, UseGuards } from '@nestjs/common';
import { CallerGuard } from '../access/caller.guard';
import { Describe, Who } from './decorators';

@Controller('api/consents')
@UseGuards(CallerGuard)
export class ConsentsController {
  constructor(private readonly consents: Consents) {}

  @Get()
  @Describe("List the OAuth consents in force: all for an admin, and otherwise one's own", ConsentList)
  list(@Who() caller: Caller): Promise<ConsentList> {
    return this.consents.list(caller);
  }

  @Delete(':id')
  @HttpCode(204)
  @Describe('Withdraw a consent, which ends its code and its token')
  withdraw(@Who() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.consents.withdraw(caller, id);
  }
}

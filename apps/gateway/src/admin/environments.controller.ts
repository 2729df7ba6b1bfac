import { EnvironmentChange, Environments, EnvironmentView, NameInput, type Caller } from '@blotter/identity';
import { Controller, Get, Param, Patch, Post, UseGuards } from '@nestjs/common';
import { AdminGuard } from '../access/scope.guards';
import { CallerGuard } from '../access/caller.guard';
import { Describe, Input, Who } from './decorators';

@Controller('api')
@UseGuards(CallerGuard, AdminGuard)
export class EnvironmentsController {
  constructor(private readonly environments: Environments) {}

  @Post('workspaces/:id/environments')
  @Describe('Add an environment to a workspace', EnvironmentView)
  create(@Who() admin: Caller, @Param('id') id: string, @Input(NameInput) input: NameInput): Promise<EnvironmentView> {
    return this.environments.create(admin, id, input);
  }

  @Get('environments/:id')
  @Describe('Show an environment', EnvironmentView)
  get(@Who() admin: Caller, @Param('id') id: string): Promise<EnvironmentView> {
    return this.environments.get(admin, id);
  }

  @Patch('environments/:id')
  @Describe('Change an environment; null clears a field', EnvironmentView)
  update(
    @Who() admin: Caller,
    @Param('id') id: string,
    @Input(EnvironmentChange) input: EnvironmentChange,
  ): Promise<EnvironmentView> {
    return this.environments.update(admin, id, input);
  }
}

import { BlotterError } from '@blotter/errors';
import { NameInput, WorkspaceList, Workspaces, WorkspaceView, type Caller } from '@blotter/identity';
import { Controller, Get, Param, Patch, Post, Query, UseGuards } from '@nestjs/common';
import { AdminGuard } from '../access/scope.guards';
import { CallerGuard } from '../access/caller.guard';
import { Describe, Input, Who } from './decorators';

@Controller('api/workspaces')
@UseGuards(CallerGuard)
export class WorkspacesController {
  constructor(private readonly workspaces: Workspaces) {}

  @Get()
  @Describe('List the workspaces and their environments', WorkspaceList, {
    organizationId: 'Defaults to that of the credential, and can be no other.',
  })
  list(@Who() caller: Caller, @Query('organizationId') organizationId?: unknown): Promise<WorkspaceList> {
    if (organizationId && organizationId !== caller.organizationId)
      throw new BlotterError('not-found', "organizationId is not that of the credential's organization. Leave it out.");
    return this.workspaces.list(caller);
  }

  @Post()
  @UseGuards(AdminGuard)
  @Describe('Make a workspace with one environment', WorkspaceView)
  create(@Who() admin: Caller, @Input(NameInput) input: NameInput): Promise<WorkspaceView> {
    return this.workspaces.create(admin, input);
  }

  @Patch(':id')
  @UseGuards(AdminGuard)
  @Describe('Rename a workspace', WorkspaceView)
  rename(@Who() admin: Caller, @Param('id') id: string, @Input(NameInput) input: NameInput): Promise<WorkspaceView> {
    return this.workspaces.rename(admin, id, input);
  }
}

import { BlotterError } from '@blotter/errors';
import { NameInput, WorkspaceChange, WorkspaceList, Workspaces, WorkspaceView, type Caller } from '@blotter/identity';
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
    archived: 'With true, archived ones are listed too.',
  })
  list(
    @Who() caller: Caller,
    @Query('organizationId') organizationId?: unknown,
    @Query('archived') archived?: unknown,
  ): Promise<WorkspaceList> {
    if (organizationId && organizationId !== caller.organizationId)
      throw new BlotterError('not-found', "organizationId is not that of the credential's organization. Leave it out.");
    return this.workspaces.list(caller, archived === 'true');
  }

  @Post()
  @UseGuards(AdminGuard)
  @Describe('Make a workspace with one environment', WorkspaceView)
  create(@Who() admin: Caller, @Input(NameInput) input: NameInput): Promise<WorkspaceView> {
    return this.workspaces.create(admin, input);
  }

  @Patch(':id')
  @UseGuards(AdminGuard)
  @Describe('Rename, archive or restore a workspace', WorkspaceView)
  update(
    @Who() admin: Caller,
    @Param('id') id: string,
    @Input(WorkspaceChange) input: WorkspaceChange,
  ): Promise<WorkspaceView> {
    return this.workspaces.update(admin, id, input);
  }
}

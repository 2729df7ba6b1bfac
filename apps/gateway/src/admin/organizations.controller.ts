import { BlotterError } from '@blotter/errors';
import {
  NameInput,
  NewOrganization,
  OrganizationChange,
  Organizations,
  OrganizationView,
  type Caller,
} from '@blotter/identity';
import { Controller, Get, Patch, Post, UseGuards } from '@nestjs/common';
import { AdminGuard } from '../access/scope.guards';
import { CallerGuard } from '../access/caller.guard';
import { Describe, Input, Who } from './decorators';

@Controller('api')
@UseGuards(CallerGuard, AdminGuard)
export class OrganizationsController {
  constructor(private readonly organizations: Organizations) {}

  @Get('organization')
  @Describe('Show the organization of the credential', OrganizationView)
  get(@Who() admin: Caller): Promise<OrganizationView> {
    return this.organizations.get(admin);
  }

  @Patch('organization')
  @Describe('Rename the organization, or switch its external API access', OrganizationView)
  update(@Who() admin: Caller, @Input(OrganizationChange) input: OrganizationChange): Promise<OrganizationView> {
    return this.organizations.update(admin, input);
  }

  @Post('organizations')
  @Describe('Make an organization; for admins of the first one', NewOrganization)
  async create(@Who() admin: Caller, @Input(NameInput) input: NameInput): Promise<NewOrganization> {
    if (!(await this.organizations.isOperator(admin)))
      throw new BlotterError('forbidden', "Only the first organization's admins make organizations.");
    return this.organizations.create(admin.principalId, input);
  }
}

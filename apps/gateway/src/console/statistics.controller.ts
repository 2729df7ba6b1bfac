import { OUTCOME_DAYS } from '@blotter/event-store';
import { Organizations } from '@blotter/identity';
import { Controller, Get, Req, UseGuards } from '@nestjs/common';
import { CallerGuard } from '../access/caller.guard';
import { Describe } from '../admin/decorators';
import type { CallerRequest } from '../http/request';
import { QueryReader } from './query';
import { ReaderGuard } from '../access/scope.guards';
import { Statistics } from './statistics';
import { StatisticsView } from './views';

const MAX_MINUTES = OUTCOME_DAYS * 24 * 60;
const PARAMETERS = { minutes: `How far back throughput goes, from 1 to ${MAX_MINUTES}. Defaults to 60.` };

@Controller('api/statistics')
@UseGuards(CallerGuard, ReaderGuard)
export class StatisticsController {
  constructor(
    private readonly statistics: Statistics,
    private readonly organizations: Organizations,
  ) {}

  @Get()
  @Describe('States, queues and throughput. Needs the a2a or the audit scope', StatisticsView, PARAMETERS)
  async get(@Req() { user, query }: CallerRequest): Promise<StatisticsView> {
    const minutes = new QueryReader(query, PARAMETERS).count('minutes', MAX_MINUTES) ?? 60;
    const operates = user.scopes.includes('admin') && (await this.organizations.isOperator(user));
    const [own, fleet] = await Promise.all([
      this.statistics.ofOrganization(user.organizationId, minutes),
      operates ? this.statistics.ofFleet() : undefined,
    ]);
    return { ...own, fleet };
  }
}

import { BlotterError } from '@blotter/errors';
import { Organizations, requireScope } from '@blotter/identity';
import { Probes, type ProbeReply } from '@blotter/runtime';
import { Controller, Get, Req, Res, UseGuards } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { CallerGuard } from '../access/caller.guard';
import type { CallerRequest } from '../http/request';

@Controller()
export class ProbesController {
  constructor(
    private readonly probes: Probes,
    private readonly organizations: Organizations,
  ) {}

  @Get('healthz')
  health(@Res() reply: FastifyReply): void {
    send(reply, this.probes.health());
  }

  @Get('readyz')
  async readiness(@Res() reply: FastifyReply): Promise<void> {
    send(reply, await this.probes.readiness());
  }

  /** The figures span all organizations, so they are for the first one, which is the operator's. */
  @Get('metrics')
  @UseGuards(CallerGuard)
  async metrics(@Req() { user }: CallerRequest, @Res() reply: FastifyReply): Promise<void> {
    requireScope(user, 'admin');
    if (!(await this.organizations.isOperator(user)))
      throw new BlotterError('forbidden', "Metrics are for the first organization's admins, and on BLOTTER_OPS_PORT.");
    send(reply, await this.probes.metrics());
  }
}

const send = (reply: FastifyReply, { status, type, body }: ProbeReply): void =>
  void reply.code(status).type(type).send(body);

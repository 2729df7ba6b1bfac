import { Settings } from '@blotter/config';
import { BlotterError } from '@blotter/errors';
import {
  allowRulesOf,
  checkLanguage,
  OPERATORS,
  readAnalyze,
  readAnonymize,
  rulesOf,
  supportedEntities,
  textsOf,
  type AnalyzeRequest,
} from '@blotter/presidio';
import type { DataPart } from '@blotter/tasks';
import { Controller, Get, Post, Req, Res, UseGuards } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { CallerGuard } from '../access/caller.guard';
import { sendError } from '../http/errors';
import { first, jsonBody, type CallerRequest } from '../http/request';
import { whenClosed } from '../http/response';
import { Calls } from '../tasks/calls';
import type { OwnTask } from '../tasks/task-access';
import { presidioError } from './errors';

/** The HTTP APIs of Presidio's analyzer and anonymizer. */
@Controller('presidio')
export class PresidioController {
  constructor(
    private readonly calls: Calls,
    private readonly settings: Settings,
  ) {}

  @Post('analyze')
  @UseGuards(CallerGuard)
  async analyze(@Req() request: CallerRequest, @Res() reply: FastifyReply): Promise<void> {
    const { sent, isBatch } = await this.submitAnalysis(request);
    const { results } = (await this.resultOf(request, reply, sent)) as { results: unknown[] };
    void reply.code(200).send(isBatch ? results : results[0]);
  }

  @Post('anonymize')
  @UseGuards(CallerGuard)
  async anonymize(@Req() request: CallerRequest, @Res() reply: FastifyReply): Promise<void> {
    try {
      const result = await this.resultOf(request, reply, await this.submitAnonymization(request));
      void reply.code(200).send(result);
    } catch (error) {
      if (!(error instanceof BlotterError && error.code === 'invalid')) throw error;
      sendError(reply, { ...presidioError(error), status: 422 });
    }
  }

  @Get('supportedentities')
  @UseGuards(CallerGuard)
  async entities(@Req() request: CallerRequest): Promise<string[]> {
    const { policy } = await this.calls.environmentOf(request);
    checkLanguage(first(request.query.language) ?? 'en');
    return supportedEntities(policy);
  }

  @Get('anonymizers')
  anonymizers(): string[] {
    return OPERATORS;
  }

  @Get('health')
  health(): string {
    return 'Blotter is up';
  }

  private async submitAnalysis(request: CallerRequest) {
    const { id, policy } = await this.calls.environmentOf(request);
    const data = readAnalyze(jsonBody(request, this.settings), this.settings.maxTextChars, policy);
    const call = { skill: 'presidio/analyze', extraWork: matchingWork(data) } as const;
    const sent = await this.calls.send(request, id, call, [{ kind: 'data', data }], data.correlation_id);
    return { sent, isBatch: Array.isArray(data.text) };
  }

  private async submitAnonymization(request: CallerRequest): Promise<OwnTask> {
    const { id } = await this.calls.environmentOf(request);
    const data = readAnonymize(jsonBody(request, this.settings), this.settings.maxTextChars);
    return this.calls.send(request, id, { skill: 'presidio/anonymize' }, [{ kind: 'data', data }]);
  }

  private async resultOf(request: CallerRequest, reply: FastifyReply, sent: OwnTask): Promise<unknown> {
    const { parts } = await this.calls.resultOf(request, reply, sent, whenClosed(reply.raw));
    return (parts[0] as DataPart).data;
  }
}

/** Each of the request's own rules reads its texts once more. */
const matchingWork = (request: AnalyzeRequest): number =>
  (rulesOf(request).length + allowRulesOf(request).length) *
  textsOf(request).reduce((sum, { length }) => sum + length, 0);

import { pace } from '@blotter/async';
import { Blobs } from '@blotter/blobs';
import { Settings } from '@blotter/config';
import { EgressError } from '@blotter/egress';
import { BlotterError, invalid } from '@blotter/errors';
import { AnswerRestorer, checkRequest, putFiles, takeFiles, type JsonObject, type Kind } from '@blotter/openai';
import type { DataPart } from '@blotter/tasks';
import { Controller, Get, Post, Req, Res, UseGuards } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { CallerGuard } from '../access/caller.guard';
import { sendError } from '../http/errors';
import { jsonBody, type CallerRequest } from '../http/request';
import { whenClosed } from '../http/response';
import { Calls } from '../tasks/calls';
import type { OwnTask } from '../tasks/task-access';
import { openAiError } from './errors';
import { Provider, type Exchange, type Outgoing } from './provider';

/** An OpenAI-compatible API in front of the environment's provider, which sees only what a task has redacted. */
@Controller('openai/v1')
@UseGuards(CallerGuard)
export class OpenAiController {
  constructor(
    private readonly calls: Calls,
    private readonly provider: Provider,
    private readonly blobs: Blobs,
    private readonly settings: Settings,
  ) {}

  @Post('chat/completions')
  chat(@Req() request: CallerRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.pass(request, reply, 'chat/completions', 'chat');
  }

  @Post('embeddings')
  embeddings(@Req() request: CallerRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.pass(request, reply, 'embeddings', 'embeddings');
  }

  @Get('models')
  models(@Req() request: CallerRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.pass(request, reply, 'models');
  }

  private async pass(request: CallerRequest, reply: FastifyReply, path: string, kind?: Kind): Promise<void> {
    const { id, llm } = await this.calls.environmentOf(request);
    if (!llm) throw invalid('This environment has no provider. An admin sets llm with PATCH /api/environments/{id}.');
    const exchange = { caller: request.user, llm, path, response: reply.raw, closed: whenClosed(reply.raw) };
    const release = await this.provider.admit(exchange, (request.body as Buffer | undefined)?.length ?? 0);
    try {
      const outgoing = kind && (await this.redacted(request, reply, id, kind, exchange));
      await this.provider.call(exchange, outgoing, () => void reply.hijack());
    } catch (error) {
      if (exchange.closed.aborted) return;
      if (!(error instanceof EgressError)) throw error;
      sendError(reply, openAiError(error));
    } finally {
      release();
    }
  }

  private async redacted(
    request: CallerRequest,
    reply: FastifyReply,
    environmentId: string,
    kind: Kind,
    { closed }: Exchange,
  ): Promise<Outgoing> {
    const sent = await this.submit(request, environmentId, kind);
    const { parts, tokens } = await this.calls.resultOf(request, reply, sent, closed);
    const body = (parts[0] as DataPart).data as JsonObject;
    const files = parts.filter((part) => part.kind === 'file');
    if (files.length > 0) {
      const bytes = files.reduce((sum, { size = 0 }) => sum + size, 0);
      if (bytes > this.settings.maxFileBytes)
        throw new BlotterError(
          'too-large',
          `The redacted files have more than ${this.settings.maxFileBytes} bytes together. Send fewer.`,
        );
      // As they are, in base64, and in the body.
      await request.user.room.take(4 * bytes);
      const read = files.map(async (file) => ({
        ...file,
        bytes: await this.blobs.read({ task: sent.task, key: sent.key! }, file.blobId!),
      }));
      putFiles(body, await Promise.all(read));
      await pace(bytes);
    }
    return {
      body: [Buffer.from(JSON.stringify(body))],
      restorer: new AnswerRestorer(tokens),
      restoresAnswer: kind === 'chat',
    };
  }

  private async submit(request: CallerRequest, environmentId: string, kind: Kind): Promise<OwnTask> {
    const body = checkRequest(kind, jsonBody(request, this.settings));
    const files = kind === 'chat' ? takeFiles(body) : [];
    const parts = [{ kind: 'data' as const, data: body }, ...files.map(({ part }) => part)];
    const title = typeof body.model === 'string' ? body.model.slice(0, 200) : undefined;
    try {
      return await this.calls.send(
        request,
        environmentId,
        { skill: `openai/${kind}`, preset: 'personal' },
        parts,
        title,
      );
    } catch (error) {
      throw error instanceof BlotterError && files.length > 0 ? inCallersTerms(error, files) : error;
    }
  }
}

/** A file is refused by its place in the task's message, which this caller has never seen. */
function inCallersTerms({ code, message, cause }: BlotterError, files: { path: string }[]): BlotterError {
  const named = message
    .replace(/message\.parts(?:\[(\d+)\])?/, (_, index?: string) =>
      index ? files[Number(index) - 1]!.path : 'The request',
    )
    .replace('A2A file.uri fetch', 'The fetch');
  return new BlotterError(code, named, { cause });
}

import { endpointsOf, type Endpoint } from '@blotter/a2a';
import { Settings } from '@blotter/config';
import { Keyring } from '@blotter/crypto';
import { Engine } from '@blotter/engine';
import { BlotterError } from '@blotter/errors';
import { EventStore } from '@blotter/event-store';
import { Directory, requireScope, type Environment } from '@blotter/identity';
import type { Call } from '@blotter/skills';
import { artifactOf, isRunning, payloadOf, type Part } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import type { FastifyReply } from 'fastify';
import { randomUUID } from 'node:crypto';
import { forgetBody } from '../http/large-bodies';
import { first, type CallerRequest } from '../http/request';
import { SendMessage } from './send-message';
import type { OwnTask } from './task-access';
import { Watcher } from './watcher';

export interface CallResult {
  parts: Part[];
  tokens: Map<string, string>;
}

/** Runs a request to an API that is not A2A as an ordinary task, whose result the caller waits for. */
@Injectable()
export class Calls {
  private readonly endpoint: Endpoint;

  constructor(
    private readonly commands: CommandBus,
    private readonly watcher: Watcher,
    private readonly engine: Engine,
    private readonly store: EventStore,
    private readonly directory: Directory,
    private readonly keyring: Keyring,
    private readonly settings: Settings,
  ) {
    this.endpoint = endpointsOf(settings).standard;
  }

  environmentOf({ user, headers }: CallerRequest): Promise<Environment> {
    requireScope(user, 'a2a');
    const environmentId = first(headers['x-blotter-environment']) || undefined;
    return this.directory.environment(user.organizationId, { environmentId });
  }

  async send(
    request: CallerRequest,
    environmentId: string,
    call: Call,
    parts: Part[],
    title?: string,
  ): Promise<OwnTask> {
    const { user } = request;
    // Tokens follow from the context, so a value keeps its token for each principal and environment.
    const contextId = `calls-${this.keyring.derive('lookup', 'calls', user.principalId, environmentId).toString('hex', 0, 16)}`;
    const message = { messageId: randomUUID(), role: 'user' as const, parts };
    const metadata = { blotter: { environmentId, title } };
    const sent = await this.commands.execute(
      new SendMessage(user, this.endpoint, { message, contextId, metadata }, call),
    );
    forgetBody(request);
    return sent;
  }

  /** A task that nobody waits for any longer is canceled. The result takes the caller's room. */
  async resultOf(
    { user }: CallerRequest,
    reply: FastifyReply,
    sent: OwnTask,
    hungUp: AbortSignal,
  ): Promise<CallResult> {
    reply.raw.setHeader('x-blotter-task-id', sent.task.id);
    const waitMs = this.settings.callWaitSeconds * 1000;
    const own = await this.watcher.until(user, sent, waitMs, ({ state }) => !isRunning(state), hungUp);
    const { state, content } = own.task;
    if (isRunning(state)) {
      // It may have ended meanwhile.
      await this.engine.execute(own, user.principalId, { type: 'cancel' }).catch(() => undefined);
      throw new BlotterError(
        'unavailable',
        'No worker finished the task in time, so it was canceled. Retry in a moment.',
      );
    }
    const [chunks = []] = content.artifacts;
    const pieces = [...chunks, ...content.tokens, ...(content.status ? [content.status] : [])];
    const { content: opened } = await this.store.open({ ...own, pieces }, user.room);
    if (state !== 'completed') {
      const [cause] = (content.status && payloadOf(opened, content.status).message?.parts) ?? [];
      throw new BlotterError('unsupported-content', cause?.kind === 'text' ? cause.text : `The task was ${state}.`);
    }
    const tokens = content.tokens.flatMap((piece) => Object.entries(payloadOf(opened, piece).tokens ?? {}));
    return { parts: artifactOf(opened, chunks).parts, tokens: new Map(tokens) };
  }
}

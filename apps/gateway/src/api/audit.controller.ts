import { V03 } from '@blotter/a2a';
import { AuditTrail, exportLines, parseExportFilter, parseMoment, publicKeyOf, replayJson } from '@blotter/audit';
import { Keyring } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { Engine } from '@blotter/engine';
import { BlotterError } from '@blotter/errors';
import { EventStore } from '@blotter/event-store';
import type { Caller } from '@blotter/identity';
import { isLive, showTask, taskNotFound } from '@blotter/tasks';
import { Controller, Get, Req, Res, UseGuards } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Readable } from 'node:stream';
import { CallerGuard } from '../access/caller.guard';
import { AuditorGuard } from '../access/scope.guards';
import { Describe } from '../admin/decorators';
import { first, type CallerRequest } from '../http/request';
import { TaskAccess } from '../tasks/task-access';

// Each export holds a database connection and a snapshot for as long as its reader takes.
const EXPORTS_AT_ONCE = 2;
const STALLED_READER_MS = 60_000;

@Controller('api/audit')
@UseGuards(CallerGuard, AuditorGuard)
export class AuditController {
  private exporting = 0;

  constructor(
    private readonly trail: AuditTrail,
    private readonly access: TaskAccess,
    private readonly store: EventStore,
    private readonly engine: Engine,
    private readonly db: Database,
    private readonly keyring: Keyring,
  ) {}

  @Get('tasks/:id/events')
  @Describe("A task's events, with no content, and whether their chain holds.")
  taskEvents(@Req() { user, params }: CallerRequest): Promise<object> {
    if (params.id === user.organizationId) throw taskNotFound();
    return this.trail.history(params.id!, user.organizationId);
  }

  @Get('tasks/:id')
  @Describe(
    'A task as it stood. Holders of restore also get its content while that exists, and their read is recorded.',
    undefined,
    {
      version: 'As of this event.',
      at: 'As of this time.',
      content: '"false" leaves the content out, and so records nothing.',
    },
  )
  async replay(@Req() { user, params, query }: CallerRequest): Promise<object> {
    const moment = parseMoment({ version: first(query.version), at: first(query.at) });
    const content = user.scopes.includes('restore') && first(query.content) !== 'false';
    if (content) await user.room.take(await this.sizeOf(user, params.id!));
    const replay = await this.trail.replay(params.id!, moment, { organizationId: user.organizationId, content });
    const { task } = replay;
    if (!isLive(task)) return replayJson(replay);
    await this.engine.execute(task.id, user.principalId, { type: 'record-read' });
    const shown = showTask(
      task,
      this.access.audience(user, () => true),
      { historyLength: Infinity, artifacts: true },
    );
    return replayJson(replay, V03.task(shown, 'blotter'));
  }

  @Get('administration/events')
  @Describe("The organization's administrative acts, each with its actor.")
  administration(@Req() { user }: CallerRequest): Promise<object> {
    return this.trail.history(user.organizationId, user.organizationId);
  }

  @Get('public-key')
  @Describe('The key that verifies exports, as PEM.')
  publicKey(): string | Buffer {
    return publicKeyOf(this.keyring).export({ type: 'spki', format: 'pem' });
  }

  @Get('export')
  @Describe("The organization's events as signed JSON Lines, with no content.", undefined, {
    taskId: 'Only this task.',
    from: 'Only streams with an event at or after this time.',
    to: 'Only streams with an event at or before this time.',
  })
  export(@Req() { user, query }: CallerRequest, @Res() reply: FastifyReply): void {
    const { organizationId } = user;
    if (query.organizationId && query.organizationId !== organizationId)
      throw new BlotterError('not-found', 'organizationId names no organization of this credential.');
    const filter = parseExportFilter({
      organizationId,
      taskId: first(query.taskId),
      from: first(query.from),
      to: first(query.to),
    });
    if (this.exporting >= EXPORTS_AT_ONCE)
      throw new BlotterError('rate-limited', 'This gateway is busy with other exports. Retry in a moment.');
    this.exporting++;
    const lines = Readable.from(exportLines(this.db, this.keyring, filter), { objectMode: false }).on(
      'close',
      () => this.exporting--,
    );
    reply.raw.setTimeout(STALLED_READER_MS, () => reply.raw.destroy());
    void reply.type('application/x-ndjson').send(lines);
  }

  /** A replay reads all of a task. What is wrong with the task is left for it to say. */
  private async sizeOf({ organizationId }: Caller, id: string): Promise<number> {
    const task = (await this.store.loadEvenIfDamaged(id))?.task;
    return task?.origin.organizationId === organizationId ? (task.content?.bytes ?? 0) : 0;
  }
}

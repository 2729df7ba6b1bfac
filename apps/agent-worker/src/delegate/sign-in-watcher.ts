import { Budget, Loop, Room } from '@blotter/async';
import { logError, Settings } from '@blotter/config';
import { Database } from '@blotter/db';
import { Engine } from '@blotter/engine';
import { EventStore } from '@blotter/event-store';
import { Principals } from '@blotter/identity';
import { BUILT_IN } from '@blotter/skills';
import { isLive, memoryOf, type LiveTask } from '@blotter/tasks';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DelegateSkill } from './delegate-skill';
import type { Memory } from './delegation';

const POLL_MS = { first: 1000, longest: 30_000 };
const POLLS_AT_ONCE = { total: 32, each: 8 };
const BYTES_AT_ONCE = { total: 32 * 2 ** 20, each: 16 * 2 ** 20 };

interface Paused {
  id: string;
  organizationId: string;
  stateAt: Date;
}

/**
 * An agent that is `auth-required` goes on by itself once its user has signed in elsewhere, and tells nobody. So a
 * delegation that is paused there is polled, without a slot, and resumed when the agent has moved on.
 */
@Injectable()
export class SignInWatcher implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly polls = new Budget(POLLS_AT_ONCE.total, POLLS_AT_ONCE.each);
  private readonly bytes = new Budget(BYTES_AT_ONCE.total, BYTES_AT_ONCE.each);
  /** By task. A poll that is under way is never due. */
  private readonly dueAt = new Map<string, number>();
  private loop?: Loop;

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly engine: Engine,
    private readonly principals: Principals,
    private readonly delegate: DelegateSkill,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    const onError = (error: unknown) => logError('Paused delegations could not be listed', error);
    this.loop = new Loop(POLL_MS.first, () => this.startPolls(), onError);
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  private async startPolls(): Promise<void> {
    const paused = await this.db.query<Paused>(
      `SELECT id, organization_id AS "organizationId", state_at AS "stateAt" FROM stream_heads
       WHERE state = 'auth-required' AND ($1::float8 = 0 OR state_at > now() - $1 * interval '1 hour')`,
      [this.settings.delegationHours],
    );
    const ids = new Set(paused.map(({ id }) => id));
    for (const id of this.dueAt.keys()) if (!ids.has(id)) this.dueAt.delete(id);
    for (const task of paused) if ((this.dueAt.get(task.id) ?? 0) <= Date.now()) void this.poll(task);
  }

  private async poll({ id, organizationId, stateAt }: Paused): Promise<void> {
    this.dueAt.set(id, Infinity);
    await this.polls
      .run(organizationId, 1, () => this.resumeIfMovedOn(id))
      .catch((error: unknown) => logError('A paused delegation could not be polled', error, { taskId: id }));
    // The longer it has waited, the less often.
    this.dueAt.set(id, Date.now() + Math.min((Date.now() - stateAt.getTime()) / 20, POLL_MS.longest));
  }

  private async resumeIfMovedOn(id: string): Promise<void> {
    const stored = await this.store.load(id);
    const turn = stored?.task.turns[0];
    if (!stored || turn?.route?.skill !== BUILT_IN.delegate.id) return;
    const { task, key } = stored;
    if (!isLive(task) || task.state !== 'auth-required') return;
    // The retention worker cancels a delegation whose sender has lost access.
    if (!(await this.principals.maySendOut(turn.sender))) return;
    if (await this.delegate.waitsForSignIn(task.origin, await this.downstreamIdOf(task, key))) return;
    await this.engine.execute(stored, 'agent-worker', { type: 'resume', stateVersion: task.stateVersion });
  }

  private async downstreamIdOf(task: LiveTask, key?: Buffer): Promise<string> {
    const room = new Room(this.bytes, task.origin.organizationId);
    try {
      const { content } = await this.store.open({ task, key, pieces: [task.content.memory!] }, room);
      return (memoryOf(content) as Memory).downstreamId!;
    } finally {
      room.close();
    }
  }
}

import { Budget, Room, untilAborted, within } from '@blotter/async';
import { logError, Settings } from '@blotter/config';
import { Engine } from '@blotter/engine';
import { hasCode } from '@blotter/errors';
import { DamagedTask, EventStore, Heads, type StoredTask } from '@blotter/event-store';
import { isLive, laneOf, StaleAttempt, type Actor, type LiveTask, type Queue, type Step } from '@blotter/tasks';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Attempt } from './attempt';
import type { Consumer } from './consumer';
import { Quarantine } from './quarantine';
import { Queues } from './queues';
import { piecesOfStep } from './step-pieces';
import { Wakeups } from './wakeups';

interface Service {
  queue: Queue;
  actor: Actor;
  concurrency: number;
  /** Does the step and commits its end. */
  perform(attempt: Attempt): Promise<void>;
}

class Draining extends Error {}

/** Turns queued ids into attempts: claims the step, keeps its lease, and stops the work when the claim is lost. */
@Injectable()
export class StepRunner implements OnModuleDestroy {
  private readonly consumers: Consumer[] = [];
  private readonly claimed = new Set<Attempt>();
  private readonly quarantine: Quarantine;
  private outOfTime = false;

  constructor(
    private readonly queues: Queues,
    private readonly store: EventStore,
    private readonly heads: Heads,
    private readonly engine: Engine,
    private readonly wakeups: Wakeups,
    private readonly settings: Settings,
  ) {
    this.quarantine = new Quarantine(settings.leaseSeconds * 1000);
  }

  serve(service: Service): void {
    const memory = Budget.ofBytes(this.settings.maxHeldBytes);
    const take = (taskId: string, again: boolean) =>
      this.take(service, memory, taskId, again)
        .catch((error: unknown) => this.ifDamaged(service, taskId, error))
        .catch((error: unknown) => {
          if (!(error instanceof StaleAttempt || hasCode(error, 'task-not-found'))) throw error;
        });
    this.consumers.push(this.queues.consume(service.queue, service.concurrency, take));
  }

  /** Lets work under way finish. What outlasts the drain is handed back, at no cost to its attempts. */
  async onModuleDestroy(): Promise<void> {
    const closed = Promise.all(this.consumers.map((consumer) => consumer.close()));
    if (await within(this.settings.drainSeconds * 1000, closed)) return;
    this.outOfTime = true;
    for (const attempt of this.claimed) attempt.abort(new Draining());
    await within(2000, closed);
  }

  private async take(service: Service, memory: Budget, taskId: string, again: boolean): Promise<void> {
    const stored = await this.store.load(taskId);
    const step = openStep(stored, service.queue);
    if (!stored || !step || !isLive(stored.task)) return;

    const room = new Room(memory, stored.task.origin.organizationId);
    try {
      const pieces = piecesOfStep(stored.task, service.queue);
      const task = await this.store.open({ task: stored.task, key: stored.key, pieces }, room);
      // A claim is a commit. A short task saves it the first time, and takes one if it comes back, so that deaths count.
      const skipsClaim = service.queue === 'text' && !again && task.expiries === 0;
      const work = () =>
        skipsClaim
          ? service.perform(new Attempt(this.engine, service.actor, stored, 'run', task))
          : this.claim(service, stored, task, step.ticket);
      await this.quarantine.run(`${service.queue} ${task.origin.organizationId}`, task.expiries, work);
    } finally {
      room.close();
    }
  }

  /** A claim that is left to run out costs an attempt. So a task that no worker can read fails in the end, and is purged. */
  private async ifDamaged({ queue, actor }: Service, taskId: string, error: unknown): Promise<never> {
    const bare = error instanceof DamagedTask ? await this.store.loadBare(taskId) : undefined;
    const step = openStep(bare, queue);
    if (bare && step)
      await this.engine.execute(bare, actor, { type: 'claim', lane: laneOf(queue), ticket: step.ticket });
    throw error;
  }

  private async claim(service: Service, stored: StoredTask, task: LiveTask, ticket: number): Promise<void> {
    if (this.outOfTime) return;
    const lane = laneOf(service.queue);
    const claimed = await this.engine.execute(stored, service.actor, { type: 'claim', lane, ticket });
    const attempt = new Attempt(this.engine, service.actor, claimed, lane, task);
    this.claimed.add(attempt);
    void this.keepLease(attempt);
    try {
      await untilAborted(attempt.signal, service.perform(attempt));
    } catch (error) {
      if (!(error instanceof Draining)) throw error;
      await attempt.commit({ type: 'release', lane });
    } finally {
      this.claimed.delete(attempt);
      attempt.abort(new StaleAttempt());
    }
  }

  /** Renews in time, and whenever someone else changes the task, since that may have ended the claim. */
  private async keepLease(attempt: Attempt): Promise<void> {
    const { task, lane, ticket, signal } = attempt;
    const intervalMs = (this.settings.leaseSeconds * 1000) / 4;
    let seen = attempt.version;
    let renewAt = Date.now() + intervalMs;
    while (!signal.aborted) {
      const latest = await this.wakeups.after(task.id, seen, renewAt - Date.now(), signal);
      const changedByOthers = latest > Math.max(seen, attempt.version);
      seen = latest;
      if (signal.aborted || (!changedByOthers && Date.now() < renewAt)) continue;
      renewAt = Date.now() + intervalMs;
      try {
        if (!(await this.heads.renew(task.id, lane, ticket))) attempt.abort(new StaleAttempt());
      } catch (error) {
        logError('A lease could not be renewed', error, { taskId: task.id });
      }
    }
  }
}

/** The task's step on a queue, unless someone has claimed it. */
function openStep(stored: StoredTask | undefined, queue: Queue): Step | undefined {
  const step = stored?.task.steps[laneOf(queue)];
  return step?.queue === queue && !step.claimed ? step : undefined;
}

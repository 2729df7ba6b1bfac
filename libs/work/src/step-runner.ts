import { untilAborted, within } from '@blotter/async';
import { logError, Settings } from '@blotter/config';
import { Engine } from '@blotter/engine';
import { EventStore, Heads, type StoredTask } from '@blotter/event-store';
import { laneOf, StaleAttempt, type Actor, type Queue } from '@blotter/tasks';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Attempt } from './attempt';
import { Quarantine } from './quarantine';
import { Queues, type Consumer } from './queues';
import { Wakeups } from './wakeups';

// One lost claim is most often a restart. Two make a task a suspect.
const SUSPICIOUS_EXPIRIES = 2;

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
    this.consumers.push(
      this.queues.consume(service.queue, service.concurrency, (taskId, again) => this.take(service, taskId, again)),
    );
  }

  /** Lets work under way finish. What outlasts the drain is handed back, at no cost to its attempts. */
  async onModuleDestroy(): Promise<void> {
    const closed = Promise.all(this.consumers.map((consumer) => consumer.close()));
    if (await within(this.settings.drainSeconds * 1000, closed)) return;
    this.outOfTime = true;
    for (const attempt of this.claimed) attempt.abort(new Draining());
    await within(2000, closed);
  }

  private async take(service: Service, taskId: string, again: boolean): Promise<void> {
    const stored = await this.store.load(taskId);
    const step = stored?.task.steps[laneOf(service.queue)];
    if (!stored || step?.queue !== service.queue || step.claimed) return;

    // A claim is a commit. A short task saves it the first time, and takes one if it comes back, so that deaths count.
    const skipsClaim = service.queue === 'text' && !again && stored.task.expiries === 0;
    const work = () =>
      skipsClaim
        ? service.perform(new Attempt(this.engine, service.actor, stored, 'run'))
        : this.claim(service, stored, step.ticket);
    try {
      await (stored.task.expiries < SUSPICIOUS_EXPIRIES
        ? this.quarantine.runOrdinary(work)
        : this.quarantine.runSuspect(work));
    } catch (error) {
      if (!(error instanceof StaleAttempt)) throw error;
    }
  }

  private async claim(service: Service, stored: StoredTask, ticket: number): Promise<void> {
    if (this.outOfTime) return;
    const lane = laneOf(service.queue);
    const claimed = await this.engine.execute(stored, service.actor, { type: 'claim', lane, ticket });
    const attempt = new Attempt(this.engine, service.actor, claimed, lane);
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

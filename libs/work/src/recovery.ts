import { log, logError } from '@blotter/config';
import { Dispatcher, Engine } from '@blotter/engine';
import { EventStore, Heads, WebhookCursors, type OwedStep } from '@blotter/event-store';
import { laneOf, StaleAttempt, type Actor } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';

// For each organization, so that one's backlog does not hold up another's recovery.
const STEPS_PER_SWEEP = 1000;

/** Makes good whatever a crash or a wiped Redis lost, from what the database says is owed. */
@Injectable()
export class Recovery {
  constructor(
    private readonly heads: Heads,
    private readonly store: EventStore,
    private readonly webhooks: WebhookCursors,
    private readonly engine: Engine,
    private readonly dispatcher: Dispatcher,
  ) {}

  async sweep(actor: Actor): Promise<void> {
    const overdue = await this.heads.takeOverdue(STEPS_PER_SWEEP);
    // A step that only waits is queued again, which changes nothing if its job is still there.
    for (const step of overdue) if (!step.claimed) this.dispatcher.dispatch({ ...step, again: true });
    await Promise.all(overdue.filter(({ claimed }) => claimed).map((step) => this.expire(step, actor)));
    for (const owed of await this.webhooks.takeOverdue(STEPS_PER_SWEEP))
      this.dispatcher.dispatch({ ...owed, queue: 'webhooks', again: true });
  }

  private async expire({ taskId, queue, ticket }: OwedStep, actor: Actor): Promise<void> {
    try {
      await this.engine.execute((await this.store.loadEvenIfDamaged(taskId)) ?? taskId, actor, {
        type: 'expire',
        lane: laneOf(queue),
        ticket,
      });
      log.warn({ taskId, queue }, 'A claim ran out');
    } catch (error) {
      // The step is overdue again after a lease. The rest of the sweep goes on.
      if (!(error instanceof StaleAttempt)) logError('A claim could not be ended', error, { taskId });
    }
  }
}

import { Settings } from '@blotter/config';
import { Egress } from '@blotter/egress';
import { EventStore } from '@blotter/event-store';
import { Directory } from '@blotter/identity';
import { Redactors } from '@blotter/redaction';
import { BUILT_IN, type Skill, type SkillContext } from '@blotter/skills';
import type { Origin } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import type { Memory } from './delegation';

/** `delegate`. The A2A client is loaded when it is first needed. */
@Injectable()
export class DelegateSkill {
  readonly skill: Skill = {
    ...BUILT_IN.delegate,
    run: (task) => this.run(task),
    cancel: ({ origin, memory }) => this.cancel(origin, (memory as Memory).downstreamId),
  };

  constructor(
    private readonly directory: Directory,
    private readonly redactors: Redactors,
    private readonly egress: Egress,
    private readonly store: EventStore,
    private readonly settings: Settings,
  ) {}

  async waitsForSignIn(origin: Origin, downstreamId: string): Promise<boolean> {
    const { status } = await (await this.downstream(origin)).get(downstreamId, () => false);
    return status.state === 'TASK_STATE_AUTH_REQUIRED';
  }

  private async run(task: SkillContext) {
    const { Delegation } = await import('./delegation.js');
    const delegation = new Delegation(
      task,
      await this.downstream(task.origin, task.signal),
      this.redactors,
      this.settings.delegationHours,
    );
    try {
      return await delegation.run();
    } catch (error) {
      // A canceled task is owed a call of `cancel`, but that knows no id which was not saved yet, or was erased.
      const stored = task.signal.aborted ? (await this.store.load(task.taskId))?.task : undefined;
      const isKnown = delegation.hasSavedId && !stored?.purged;
      if (stored?.state === 'canceled' && !isKnown) await this.cancel(task.origin, delegation.downstreamId);
      throw error;
    }
  }

  private async cancel(origin: Origin, downstreamId: string | undefined): Promise<void> {
    if (downstreamId !== undefined) await (await this.downstream(origin)).cancel(downstreamId);
  }

  private async downstream(origin: Origin, signal?: AbortSignal) {
    const { delegate } = await this.directory.environment(origin.organizationId, origin);
    if (!delegate) throw new Error('The environment no longer has a downstream agent.');
    const { Downstream } = await import('./downstream.js');
    return new Downstream(this.egress, delegate, signal);
  }
}

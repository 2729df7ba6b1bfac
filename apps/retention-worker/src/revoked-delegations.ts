import { logError } from '@blotter/config';
import { Engine } from '@blotter/engine';
import { hasCode } from '@blotter/errors';
import { EventStore, Heads, type ListPosition } from '@blotter/event-store';
import { Principals } from '@blotter/identity';
import { BUILT_IN } from '@blotter/skills';
import { Injectable } from '@nestjs/common';
import { ACTOR } from './purger';

const PAGE = 200;
// A delegation that is running notices a revocation within a second or two, and may pause before it does.
const PASSES_PER_CHANGE = 3;

/** Cancels the paused delegations of senders who have lost access. One that is running watches its sender itself. */
@Injectable()
export class RevokedDelegations {
  /** By organization. Its paused tasks are only looked at after a change. */
  private seen = new Map<string, { bars: string; passes: number }>();

  constructor(
    private readonly principals: Principals,
    private readonly heads: Heads,
    private readonly store: EventStore,
    private readonly engine: Engine,
  ) {}

  async sweep(): Promise<void> {
    const seen: typeof this.seen = new Map();
    for (const { organizationId, bars } of await this.principals.barsByOrganization()) {
      const before = this.seen.get(organizationId);
      const passes = before?.bars === bars ? before.passes : 0;
      if (passes < PASSES_PER_CHANGE) await this.sweepOrganization(organizationId);
      seen.set(organizationId, { bars, passes: passes + 1 });
    }
    this.seen = seen;
  }

  private async sweepOrganization(organizationId: string): Promise<void> {
    for (const state of ['input-required', 'auth-required'] as const) {
      let page: ListPosition[] = [];
      do {
        page = await this.heads.list({ organizationId, state }, PAGE, page.at(-1));
        await Promise.all(page.map(({ id }) => this.cancelIfRevoked(id)));
      } while (page.length === PAGE);
    }
  }

  private async cancelIfRevoked(taskId: string): Promise<void> {
    try {
      const stored = await this.store.loadEvenIfDamaged(taskId);
      const turn = stored?.task.turns[0];
      if (!stored || turn?.route?.skill !== BUILT_IN.delegate.id) return;
      if (await this.principals.maySendOut(turn.sender)) return;
      await this.engine.execute(stored, ACTOR, {
        type: 'cancel-paused-revoked',
        stateVersion: stored.task.stateVersion,
      });
    } catch (error) {
      if (hasCode(error, 'unavailable')) throw error;
      logError('A paused delegation could not be ended', error, { taskId });
    }
  }
}

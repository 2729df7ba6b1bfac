import { Loop } from '@blotter/async';
import { storeCheckpoint } from '@blotter/audit';
import { logError } from '@blotter/config';
import { Keyring } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { Heads, SharedPolicies } from '@blotter/event-store';
import { Recovery } from '@blotter/work';
import { Module, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { ACTOR, Purger } from './purger';
import { RevokedDelegations } from './revoked-delegations';

@Module({ providers: [Purger, RevokedDelegations] })
export class RetentionWorkerModule implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly loops: Loop[] = [];

  constructor(
    private readonly recovery: Recovery,
    private readonly purger: Purger,
    private readonly delegations: RevokedDelegations,
    private readonly heads: Heads,
    private readonly policies: SharedPolicies,
    private readonly db: Database,
    private readonly keyring: Keyring,
  ) {}

  onApplicationBootstrap(): void {
    this.every(1, 'Recovering overdue work', () => this.recovery.sweep(ACTOR));
    this.every(2, 'Purging', () => this.purger.purgeExpired());
    this.every(2, 'Canceling paused tasks', () => this.purger.cancelAbandoned());
    this.every(2, 'Canceling revoked delegations', () => this.delegations.sweep());
    this.every(2, 'Collecting files', () => this.purger.collectFiles());
    this.every(2, 'Forgetting messages', () => this.purger.forgetMessages());
    this.every(600, 'Forgetting policies', () => this.policies.forgetUnused());
    this.every(5, 'Forgetting outcomes', () => this.heads.forgetOldOutcomes());
    this.every(10, 'Checkpointing', () => storeCheckpoint(this.db, this.keyring));
    this.every(5, 'Compacting counts', () => this.heads.compactCounts());
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  private every(seconds: number, what: string, pass: () => Promise<boolean | void>): void {
    this.loops.push(new Loop(seconds * 1000, pass, (error) => logError(`${what} failed`, error)));
  }
}

import { Blobs } from '@blotter/blobs';
import { Settings } from '@blotter/config';
import { Database } from '@blotter/db';
import { Engine } from '@blotter/engine';
import { hasCode } from '@blotter/errors';
import { EventStore, Heads } from '@blotter/event-store';
import { hoursAfter, type Command } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';

export const ACTOR = 'retention-worker';
const BATCH = 200;

/** Removes what has outlived its time. Each method does one batch, and tells whether more is due. */
@Injectable()
export class Purger {
  constructor(
    private readonly engine: Engine,
    private readonly store: EventStore,
    private readonly heads: Heads,
    private readonly blobs: Blobs,
    private readonly db: Database,
    private readonly settings: Settings,
  ) {}

  async purgeExpired(): Promise<boolean> {
    const now = new Date();
    return this.executeAll(await this.heads.expired(now, BATCH), { type: 'purge-expired', now: now.toISOString() });
  }

  async cancelAbandoned(): Promise<boolean> {
    if (this.settings.pauseTimeoutHours === 0) return false;
    const pausedBefore = hoursAfter(new Date().toISOString(), -this.settings.pauseTimeoutHours);
    return this.executeAll(await this.heads.pausedBefore(new Date(pausedBefore), BATCH), {
      type: 'time-out',
      pausedBefore,
    });
  }

  collectFiles(): Promise<boolean> {
    return this.blobs.collect(BATCH, async (taskId) => (await this.store.load(taskId))?.task);
  }

  async forgetMessages(): Promise<boolean> {
    const rows = await this.db.query(
      `DELETE FROM message_keys WHERE key = ANY (ARRAY(SELECT key FROM message_keys WHERE forget_at <= now() LIMIT $1)) RETURNING 1`,
      [BATCH],
    );
    return rows.length === BATCH;
  }

  private async executeAll(ids: string[], command: Command): Promise<boolean> {
    const execute = (id: string) =>
      this.engine.execute(id, ACTOR, command).catch((error: unknown) => {
        // Another worker got there first.
        if (!hasCode(error, 'task-not-found')) throw error;
      });
    await Promise.all(ids.map(execute));
    return ids.length === BATCH;
  }
}

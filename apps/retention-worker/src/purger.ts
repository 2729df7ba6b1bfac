import { Blobs } from '@blotter/blobs';
import { logError, Settings } from '@blotter/config';
import { Database } from '@blotter/db';
import { Engine } from '@blotter/engine';
import { hasCode } from '@blotter/errors';
import { EventStore, Heads } from '@blotter/event-store';
import { hoursAfter } from '@blotter/tasks';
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
    const command = { type: 'purge-expired', now: now.toISOString() } as const;
    return forEachTask(await this.heads.expired(now, BATCH), BATCH, async (id) =>
      this.engine.execute((await this.store.loadBare(id)) ?? id, ACTOR, command),
    );
  }

  async cancelAbandoned(): Promise<boolean> {
    if (this.settings.pauseTimeoutHours === 0) return false;
    const pausedBefore = hoursAfter(new Date().toISOString(), -this.settings.pauseTimeoutHours);
    return forEachTask(await this.heads.pausedBefore(new Date(pausedBefore), BATCH), BATCH, async (id) =>
      this.engine.execute((await this.store.loadEvenIfDamaged(id)) ?? id, ACTOR, { type: 'time-out', pausedBefore }),
    );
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
}

/** A damaged task is named, and holds up no other. Tells whether the batch was full and got somewhere. */
async function forEachTask(ids: string[], batch: number, act: (id: string) => Promise<unknown>): Promise<boolean> {
  let failures = 0;
  const attempt = (taskId: string) =>
    act(taskId).catch((error: unknown) => {
      // Another worker got there first.
      if (hasCode(error, 'task-not-found')) return;
      if (hasCode(error, 'unavailable')) throw error;
      failures++;
      logError('An overdue task could not be ended', error, { taskId });
    });
  await Promise.all(ids.map(attempt));
  return ids.length === batch && failures < batch;
}

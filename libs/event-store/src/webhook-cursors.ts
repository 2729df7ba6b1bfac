import { Batcher } from '@blotter/async';
import { Settings } from '@blotter/config';
import { Database } from '@blotter/db';
import { Injectable } from '@nestjs/common';

// Longer than one delivery may take, so that two workers never deliver to one webhook at once.
const LEASE_MS = 20_000;
const LEASE = `now() + interval '${LEASE_MS} milliseconds'`;
const HELD = 'c.number = w.number AND c.lease = w.lease';

/** The right to deliver to one webhook, until it runs out or is given back. */
export interface WebhookLease {
  taskId: string;
  number: number;
  lease: number;
  /** It lasts until then at least, by `performance.now()`. */
  heldUntil: number;
  /** The version up to which all is delivered. */
  delivered: number;
  failures: number;
  failingSince: Date | null;
}

type Change = Partial<WebhookLease> & { taskId: string; seconds?: number; failed?: boolean };

/** Each webhook's progress. An append raises `target` and sets `due_at`, so what is owed commits with the event. */
@Injectable()
export class WebhookCursors {
  private readonly takes = this.batched(
    `lease = c.lease + 1, busy_until = ${LEASE}, due_at = ${LEASE}`,
    'c.due_at IS NOT NULL AND c.busy_until <= now()',
  );
  private readonly advances = this.batched(
    `delivered = w.delivered, failures = 0, failing_since = NULL,
     busy_until = CASE WHEN c.target > w.delivered THEN ${LEASE} ELSE '-infinity' END,
     due_at = CASE WHEN c.target > w.delivered THEN ${LEASE} END`,
    HELD,
  );
  private readonly postponements = this.batched(
    `busy_until = now() + make_interval(secs => w.seconds), due_at = now() + make_interval(secs => w.seconds),
     failures = c.failures + w.failed::int, failing_since = coalesce(c.failing_since, CASE WHEN w.failed THEN now() END)`,
    HELD,
  );

  constructor(
    private readonly db: Database,
    private readonly settings: Settings,
  ) {}

  /** Leases those of a task's webhooks that are owed something, are free and are not backing off. */
  take(taskId: string): Promise<WebhookLease[]> {
    return this.takes.add({ taskId });
  }

  /** Moves the cursor. While more is owed, the lease is extended and given; otherwise it ends. */
  async advance(lease: WebhookLease, delivered: number): Promise<WebhookLease | undefined> {
    return (await this.advances.add({ ...lease, delivered }))[0];
  }

  async postpone(lease: WebhookLease, seconds: number, failed: boolean): Promise<void> {
    await this.postponements.add({ ...lease, seconds, failed });
  }

  /** For a webhook that was removed. */
  async drop({ taskId, number }: WebhookLease): Promise<void> {
    await this.db.query('DELETE FROM webhook_cursors WHERE task_id = $1 AND number = $2', [taskId, number]);
  }

  /** Takes each organization's most overdue webhooks, and gives them a new deadline. */
  takeOverdue(limitEach: number): Promise<{ taskId: string; organizationId: string; ticket: number }[]> {
    return this.db.query(
      `WITH overdue AS (
         SELECT w.* FROM organizations o, LATERAL (
           SELECT task_id, number FROM webhook_cursors WHERE organization_id = o.id AND due_at <= now()
           ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED) w)
       UPDATE webhook_cursors SET due_at = now() + make_interval(secs => $2)
       WHERE task_id = ANY (ARRAY(SELECT task_id FROM overdue)) AND (task_id, number) IN (TABLE overdue)
       RETURNING task_id AS "taskId", organization_id AS "organizationId", target AS ticket`,
      [limitEach, this.settings.leaseSeconds],
    );
  }

  /** Each organization's tasks with a webhook that `take` would lease. */
  waiting(limitEach: number): Promise<{ taskId: string; organizationId: string }[]> {
    return this.db.query(
      `SELECT w.task_id AS "taskId", o.id AS "organizationId" FROM organizations o, LATERAL (
         SELECT task_id FROM webhook_cursors WHERE organization_id = o.id AND due_at IS NOT NULL AND busy_until <= now()
         ORDER BY due_at LIMIT $1) w`,
      [limitEach],
    );
  }

  /** An update of cursor `c` by change `w`, for many changes at once. Each gets its changed cursors that are still owed. */
  private batched(assignments: string, condition: string): Batcher<Change, WebhookLease[]> {
    // Appends lock heads in this order before they touch a cursor, so doing the same rules out a deadlock.
    const sql = `
      WITH heads AS (SELECT id FROM stream_heads WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE)
      UPDATE webhook_cursors c SET ${assignments}
      FROM json_to_recordset($2) w("taskId" uuid, number int, lease int, delivered int, seconds float8, failed boolean)
      WHERE c.task_id = ANY (ARRAY(SELECT id FROM heads)) AND c.task_id = w."taskId" AND ${condition}
      RETURNING w."taskId", c.number, c.lease, c.delivered, c.failures, c.failing_since AS "failingSince",
        c.due_at IS NOT NULL AS owed`;
    return new Batcher<Change, WebhookLease[]>({
      keysOf: ({ taskId }) => [taskId],
      flush: async (changes) => {
        const ids = changes.map(({ taskId }) => taskId);
        const heldUntil = performance.now() + LEASE_MS;
        const rows = await this.db.query<WebhookLease & { owed: boolean }>(sql, [ids, JSON.stringify(changes)]);
        return ids.map((id) =>
          rows.filter(({ taskId, owed }) => owed && taskId === id).map((row) => ({ ...row, heldUntil })),
        );
      },
    });
  }
}

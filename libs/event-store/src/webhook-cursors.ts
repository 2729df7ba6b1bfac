import { Settings } from '@blotter/config';
import { Database } from '@blotter/db';
import { Injectable } from '@nestjs/common';

// Longer than one delivery may take, so that two workers never deliver to one webhook at once.
const LEASE = `now() + interval '20 seconds'`;
const HELD = 'task_id = $1 AND number = $2 AND lease = $3';

/** The right to deliver to one webhook, until it runs out or is given back. */
export interface WebhookLease {
  taskId: string;
  number: number;
  lease: number;
  /** The version up to which all is delivered. */
  delivered: number;
  failures: number;
  failingSince: Date | null;
}

const held = ({ taskId, number, lease }: WebhookLease) => [taskId, number, lease];

/** Each webhook's progress. An append raises `target` and sets `due_at`, so what is owed commits with the event. */
@Injectable()
export class WebhookCursors {
  constructor(
    private readonly db: Database,
    private readonly settings: Settings,
  ) {}

  /** Leases one of a task's webhooks, if it is owed something, is free and is not backing off. */
  async take(taskId: string, number: number): Promise<WebhookLease | undefined> {
    const [lease] = await this.db.query<WebhookLease>(
      `UPDATE webhook_cursors SET lease = lease + 1, busy_until = ${LEASE}, due_at = ${LEASE}
       WHERE task_id = $1 AND number = $2 AND due_at IS NOT NULL AND busy_until <= now()
       RETURNING task_id AS "taskId", number, lease, delivered, failures, failing_since AS "failingSince"`,
      [taskId, number],
    );
    return lease;
  }

  /** Moves the cursor and extends the lease. Gives the lease as it now is, or nothing if it was lost. */
  async advance(lease: WebhookLease, delivered: number): Promise<WebhookLease | undefined> {
    const rows = await this.db.query(
      `UPDATE webhook_cursors SET delivered = $4, failures = 0, failing_since = NULL, busy_until = ${LEASE}, due_at = ${LEASE}
       WHERE ${HELD} RETURNING 1`,
      [...held(lease), delivered],
    );
    return rows.length > 0 ? { ...lease, delivered, failures: 0, failingSince: null } : undefined;
  }

  /** Gives the lease back with all up to `delivered` done with, and tells whether more is owed by now. */
  async release(lease: WebhookLease, delivered: number): Promise<boolean> {
    const [row] = await this.db.query<{ owed: boolean }>(
      `UPDATE webhook_cursors SET delivered = $4, failures = 0, failing_since = NULL, busy_until = '-infinity',
         due_at = CASE WHEN target > $4 THEN now() END
       WHERE ${HELD} RETURNING due_at IS NOT NULL AS owed`,
      [...held(lease), delivered],
    );
    return row?.owed ?? false;
  }

  async postpone(lease: WebhookLease, seconds: number, failed: boolean): Promise<void> {
    await this.db.query(
      `UPDATE webhook_cursors SET busy_until = now() + make_interval(secs => $4), due_at = now() + make_interval(secs => $4),
         failures = failures + $5::boolean::int, failing_since = coalesce(failing_since, CASE WHEN $5 THEN now() END)
       WHERE ${HELD}`,
      [...held(lease), seconds, failed],
    );
  }

  /** Drops the cursors of webhooks that a task no longer had at `version`. */
  async dropOthers(taskId: string, version: number, numbers: number[]): Promise<void> {
    await this.db.query('DELETE FROM webhook_cursors WHERE task_id = $1 AND number <= $2 AND number <> ALL ($3)', [
      taskId,
      version,
      numbers,
    ]);
  }

  /** Takes each organization's most overdue webhooks, and gives them a new deadline. */
  takeOverdue(limitEach: number): Promise<{ taskId: string; organizationId: string; ticket: number }[]> {
    return this.db.query(
      `UPDATE webhook_cursors SET due_at = now() + make_interval(secs => $2)
       WHERE (task_id, number) IN (
         SELECT w.* FROM organizations o, LATERAL (
           SELECT task_id, number FROM webhook_cursors WHERE organization_id = o.id AND due_at <= now()
           ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED) w)
       RETURNING task_id AS "taskId", organization_id AS "organizationId", target AS ticket`,
      [limitEach, this.settings.leaseSeconds],
    );
  }
}

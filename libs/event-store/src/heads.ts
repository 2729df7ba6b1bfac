import { Settings } from '@blotter/config';
import { Keyring } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { laneOf, type Lane, type Queue, type State, type Step } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { contextKey } from './rows';

/** How far back the statistics can look. */
export const OUTCOME_DAYS = 7;

export interface ListFilter {
  organizationId: string;
  workspaceId?: string;
  contextId?: string;
  state?: State;
  changedSince?: Date;
  changedBefore?: Date;
}

/** A task's place in a list, which runs from the latest change of state to the earliest. */
export interface ListPosition {
  id: string;
  stateAt: Date;
}

export interface OwedStep extends Step {
  taskId: string;
  organizationId: string;
}

const COMPACTION_LOCK = 0x73756d73;
const MATCHES_FILTER = `organization_id = $1 AND context_key IS NOT NULL
  AND ($2::uuid IS NULL OR workspace_id = $2) AND ($3::bytea IS NULL OR context_key = $3)
  AND ($4::text IS NULL OR state = $4) AND ($5::timestamptz IS NULL OR state_at >= $5)
  AND ($6::timestamptz IS NULL OR state_at < $6)`;

/** Finds tasks by their head rows, which change in the same commit as their events and so are never behind. */
@Injectable()
export class Heads {
  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
    private readonly settings: Settings,
  ) {}

  list(filter: ListFilter, limit: number, after?: ListPosition): Promise<ListPosition[]> {
    return this.db.query<ListPosition>(
      `SELECT id, state_at AS "stateAt" FROM stream_heads
       WHERE ${MATCHES_FILTER} AND ($7::timestamptz IS NULL OR (state_at, id) < ($7, $8::uuid))
       ORDER BY state_at DESC, id DESC LIMIT $9`,
      [...this.valuesOf(filter), after?.stateAt, after?.id, limit],
    );
  }

  async count(filter: ListFilter): Promise<number> {
    if (filter.workspaceId ?? filter.contextId ?? filter.changedSince ?? filter.changedBefore) {
      const sql = `SELECT count(*)::int FROM stream_heads WHERE ${MATCHES_FILTER}`;
      return (await this.db.query<{ count: number }>(sql, this.valuesOf(filter)))[0]!.count;
    }
    const counts = await this.countByState(filter.organizationId);
    return filter.state ? (counts[filter.state] ?? 0) : Object.values(counts).reduce((sum, count) => sum + count, 0);
  }

  /** The tasks of one organization, or of all. It costs the same however many there are. */
  async countByState(organizationId?: string): Promise<Partial<Record<State, number>>> {
    const rows = await this.db.query<{ state: State; count: number }>(
      `SELECT state, sum(change)::int AS count FROM task_counts
       WHERE ($1::uuid IS NULL OR organization_id = $1) AND state <> 'purged' GROUP BY state`,
      [organizationId],
    );
    return Object.fromEntries(rows.map(({ state, count }) => [state, count]));
  }

  /** Sums up the rows of each organization that has new ones. One process does so at a time. */
  async compactCounts(): Promise<void> {
    // An array is computed once, where a join may be repeated for each row of a table that the planner thinks empty.
    await this.db.query(
      `WITH taken AS (
         DELETE FROM task_counts WHERE (SELECT pg_try_advisory_xact_lock($1)) AND organization_id = ANY (ARRAY(
           SELECT organization_id FROM task_counts GROUP BY organization_id, state HAVING count(*) > 1))
         RETURNING *)
       INSERT INTO task_counts (organization_id, state, change)
       SELECT organization_id, state, sum(change) FROM taken GROUP BY 1, 2 HAVING sum(change) <> 0`,
      [COMPACTION_LOCK],
    );
  }

  async forgetOldOutcomes(): Promise<void> {
    await this.db.query(
      `DELETE FROM purged_outcomes WHERE id = ANY (ARRAY(
         SELECT old.id FROM organizations o, LATERAL (
           SELECT id FROM purged_outcomes
           WHERE organization_id = o.id AND state_at < now() - make_interval(days => $1) LIMIT 10000) old))`,
      [OUTCOME_DAYS],
    );
  }

  /** The latest tasks of a context that one principal began, among a bounded number of the context's latest. */
  async latestOf(sender: string, organizationId: string, contextId: string, limit: number): Promise<string[]> {
    const rows = await this.db.query<{ id: string }>(
      `SELECT id FROM (SELECT id FROM stream_heads WHERE context_key = $1 ORDER BY id DESC LIMIT $3 * 10) h
       WHERE (SELECT body::json->>'actor' FROM task_events WHERE stream_id = h.id AND version = 1) = $2
       ORDER BY id DESC LIMIT $3`,
      [contextKey(this.keyring, organizationId, contextId), sender, limit],
    );
    return rows.map(({ id }) => id);
  }

  /** Each organization's longest-waiting steps of a queue that nobody has claimed. */
  waiting(queue: Queue, limitEach: number): Promise<{ taskId: string; organizationId: string }[]> {
    const step = `${laneOf(queue)}_step`;
    return this.db.query(
      `SELECT h.id AS "taskId", o.id AS "organizationId" FROM organizations o, LATERAL (
         SELECT id FROM stream_heads WHERE organization_id = o.id AND least(run_due_at, fetch_due_at) IS NOT NULL
           AND ${step}->>'queue' = $1 AND ${step}->>'claimed' = 'false'
         ORDER BY least(run_due_at, fetch_due_at) LIMIT $2) h`,
      [queue, limitEach],
    );
  }

  /** Those of the tasks that are past the version given for them. */
  async changed(versions: ReadonlyMap<string, number>): Promise<{ id: string; version: number }[]> {
    return this.db.query(
      `SELECT id, h.version FROM unnest($1::uuid[], $2::int[]) seen(id, version) JOIN stream_heads h USING (id)
       WHERE h.version > seen.version`,
      [[...versions.keys()], [...versions.values()]],
    );
  }

  /** Extends a claim's lease, and tells whether the claim still stands. */
  async renew(taskId: string, lane: Lane, ticket: number): Promise<boolean> {
    const rows = await this.db.query(
      `UPDATE stream_heads SET ${lane}_due_at = now() + make_interval(secs => $3)
       WHERE id = $1 AND (${lane}_step->>'ticket')::int = $2 RETURNING id`,
      [taskId, ticket, this.settings.leaseSeconds],
    );
    return rows.length > 0;
  }

  /** Takes each organization's most overdue steps, and gives them a new deadline so that no other sweep takes them. */
  async takeOverdue(limitEach: number): Promise<OwedStep[]> {
    const rows = await this.db.query<{ taskId: string; organizationId: string; steps: (Step | null)[] }>(
      `WITH overdue AS (
         SELECT h.* FROM organizations o, LATERAL (
           SELECT id, run_due_at <= now() AS run, fetch_due_at <= now() AS fetching FROM stream_heads
           WHERE organization_id = o.id AND least(run_due_at, fetch_due_at) <= now()
           ORDER BY least(run_due_at, fetch_due_at) LIMIT $1 FOR UPDATE SKIP LOCKED) h)
       UPDATE stream_heads h SET
         run_due_at = CASE WHEN run THEN now() + make_interval(secs => $2) ELSE run_due_at END,
         fetch_due_at = CASE WHEN fetching THEN now() + make_interval(secs => $2) ELSE fetch_due_at END
       FROM overdue WHERE h.id = overdue.id AND h.id = ANY (ARRAY(SELECT id FROM overdue))
       RETURNING h.id AS "taskId", organization_id AS "organizationId",
         json_build_array(CASE WHEN run THEN run_step END, CASE WHEN fetching THEN fetch_step END) AS steps`,
      [limitEach, this.settings.leaseSeconds],
    );
    return rows.flatMap(({ steps, ...task }) => steps.flatMap((step) => (step ? { ...task, ...step } : [])));
  }

  async expired(now: Date, limit: number): Promise<string[]> {
    const sql = 'SELECT id FROM stream_heads WHERE expires_at <= $1 ORDER BY expires_at LIMIT $2';
    return (await this.db.query<{ id: string }>(sql, [now, limit])).map(({ id }) => id);
  }

  async pausedBefore(time: Date, limit: number): Promise<string[]> {
    const sql = `SELECT id FROM stream_heads WHERE state IN ('input-required', 'auth-required') AND state_at <= $1 LIMIT $2`;
    return (await this.db.query<{ id: string }>(sql, [time, limit])).map(({ id }) => id);
  }

  private valuesOf({
    organizationId,
    workspaceId,
    contextId,
    state,
    changedSince,
    changedBefore,
  }: ListFilter): unknown[] {
    const context = contextId === undefined ? undefined : contextKey(this.keyring, organizationId, contextId);
    return [organizationId, workspaceId, context, state, changedSince, changedBefore];
  }
}

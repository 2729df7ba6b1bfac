import { Database } from '@blotter/db';
import { Heads } from '@blotter/event-store';
import { QUEUES, STATES, type State } from '@blotter/tasks';
import { Queues } from '@blotter/work';
import { Injectable } from '@nestjs/common';
import type { FleetQueue, Interval, QueueLoad, StatisticsView } from './views';

const INTERVALS = 60;
// Bounds the cost of a call, which a page repeats every few seconds.
const MAX_TASKS_COUNTED = 200_000;

/** An organization's figures come from its own head rows. Only the fleet's come from Redis, whose queues all share. */
@Injectable()
export class Statistics {
  constructor(
    private readonly db: Database,
    private readonly heads: Heads,
    private readonly queues: Queues,
  ) {}

  async ofOrganization(organizationId: string, minutes: number): Promise<StatisticsView> {
    const intervalSeconds = (minutes * 60) / INTERVALS;
    const [counts, queues, throughput] = await Promise.all([
      this.heads.countByState(organizationId),
      this.loadOf(organizationId),
      this.throughputOf(organizationId, intervalSeconds * 1000),
    ]);
    const states = Object.fromEntries(STATES.map((state) => [state, counts[state] ?? 0])) as Record<State, number>;
    return { states, queues, intervalSeconds, throughput };
  }

  ofFleet(): Promise<FleetQueue[] | null> {
    const measure = async (name: FleetQueue['name']) => ({
      name,
      ...(await this.queues.measure(name)),
      workers: await this.queues.countWorkers(name),
    });
    return Promise.all(QUEUES.map(measure)).catch(() => null);
  }

  private async loadOf(organizationId: string): Promise<QueueLoad[]> {
    const rows = await this.db.query<QueueLoad>(
      `SELECT step->>'queue' AS name, count(*) FILTER (WHERE step->>'claimed' <> 'true')::int AS waiting,
         count(*) FILTER (WHERE step->>'claimed' = 'true')::int AS active
       FROM stream_heads, LATERAL (VALUES (run_step), (fetch_step)) owed(step)
       WHERE organization_id = $1 AND least(run_due_at, fetch_due_at) IS NOT NULL GROUP BY 1`,
      [organizationId],
    );
    // A webhook is not a step of its task.
    return QUEUES.filter((name) => name !== 'webhooks').map(
      (name) => rows.find((row) => row.name === name) ?? { name, waiting: 0, active: 0 },
    );
  }

  private async throughputOf(organizationId: string, intervalMs: number): Promise<Interval[]> {
    const start = (Math.floor(Date.now() / intervalMs) - INTERVALS + 1) * intervalMs;
    const rows = await this.db.query<Omit<Interval, 'at'> & { number: number; seen: number }>(
      `SELECT floor((date_part('epoch', state_at) * 1000 - $2) / $3)::int AS number, count(*)::int AS seen,
         count(*) FILTER (WHERE state = 'completed')::int AS completed,
         count(*) FILTER (WHERE state = 'failed')::int AS failed,
         count(*) FILTER (WHERE state IN ('canceled', 'rejected'))::int AS stopped
       FROM (SELECT state, state_at FROM stream_heads
             WHERE organization_id = $1 AND context_key IS NOT NULL AND state_at >= $4
             UNION ALL SELECT state, state_at FROM purged_outcomes WHERE organization_id = $1 AND state_at >= $4
             ORDER BY state_at DESC LIMIT $5) latest
       GROUP BY 1 ORDER BY 1`,
      [organizationId, start, intervalMs, new Date(start), MAX_TASKS_COUNTED],
    );
    const intervals = Array.from({ length: INTERVALS }, (_, number) => {
      const { completed = 0, failed = 0, stopped = 0 } = rows.find((row) => row.number === number) ?? {};
      return { at: new Date(start + number * intervalMs), completed, failed, stopped };
    });
    // Intervals that the count did not get through are left out, since they would look quieter than they were.
    const isCut = rows.reduce((sum, { seen }) => sum + seen, 0) === MAX_TASKS_COUNTED;
    return isCut ? intervals.slice(rows[0]!.number + 1) : intervals;
  }
}

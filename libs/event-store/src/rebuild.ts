import type { Keyring } from '@blotter/crypto';
import { binaryArray, type Database, type Query } from '@blotter/db';
import { evolve, lightened, type Task } from '@blotter/tasks';
import type { EventBody } from './chain';
import { readLog, type LogRow } from './read-log';
import { contextKey, decodeEvent, headRow, viewOf } from './rows';

// Appends to these tasks wait while their page is rebuilt.
const STREAMS_PER_PAGE = 50;

/**
 * Makes every head and read model anew from the log. It dispatches nothing. Gives the number of streams, and the ids
 * of those that could not be read, which are left as they were.
 */
export async function rebuildProjections(
  db: Database,
  keyring: Keyring,
  leaseSeconds: number,
): Promise<{ count: number; damaged: string[] }> {
  const damaged = new Set<string>();
  let count = 0;
  for (let ids: string[] = []; ; count += ids.length) {
    const rows = await db.query<{ id: string }>(
      'SELECT stream_id AS id FROM task_events WHERE version = 1 AND ($1::uuid IS NULL OR stream_id > $1) ORDER BY stream_id LIMIT $2',
      [ids.at(-1), STREAMS_PER_PAGE],
    );
    ids = rows.map(({ id }) => id);
    if (ids.length === 0) break;
    await db.transaction(async (query) => {
      await query('SELECT FROM stream_heads WHERE id = ANY ($1) ORDER BY id FOR UPDATE', [ids]);
      await write(query, await fold(query, keyring, ids, damaged), leaseSeconds);
    });
  }
  // One statement sees heads and counts as of the same commit, so the difference is right while appends go on.
  await db.transaction(async (query) => {
    await query('LOCK TABLE task_counts IN SHARE UPDATE EXCLUSIVE MODE');
    await query(
      `INSERT INTO task_counts (organization_id, state, change)
       SELECT organization_id, state, sum(change) FROM (
         SELECT organization_id, state, 1 AS change FROM stream_heads WHERE state IS NOT NULL
         UNION ALL SELECT organization_id, state, -change FROM task_counts) differences
       GROUP BY 1, 2 HAVING sum(change) <> 0`,
    );
  });
  return { count: count - damaged.size, damaged: [...damaged] };
}

interface Projection {
  id: string;
  head: object;
  view?: Buffer;
}

async function fold(query: Query, keyring: Keyring, ids: string[], damaged: Set<string>): Promise<Projection[]> {
  const wrappedKeys = await query<{ id: string; wrapped: Buffer }>(
    'SELECT task_id AS id, wrapped FROM task_keys WHERE task_id = ANY ($1)',
    [ids],
  );
  const wrapped = new Map(wrappedKeys.map((row) => [row.id, row.wrapped]));
  const streams = new Map<string, { last: LogRow; task?: Task; key?: Buffer }>();
  for await (const row of readLog(query, ids, 'sealed')) {
    const id = row.stream;
    if (damaged.has(id)) continue;
    try {
      const before = streams.get(id);
      const key = before?.key ?? (wrapped.has(id) ? keyring.master.unwrap(id, wrapped.get(id)!) : undefined);
      const event = decodeEvent([row.body, row.payload], key);
      const isTask = before?.task ?? event.type === 'task.submitted';
      streams.set(id, { last: row, key, task: isTask ? lightened(evolve(before?.task, event)) : undefined });
    } catch {
      damaged.add(id);
      streams.delete(id);
    }
  }

  return [...streams].map(([id, { last, task, key }]) => {
    if (!task) {
      const { at } = JSON.parse(last.body) as EventBody;
      return { id, head: { id, organization_id: id, version: last.version, hash: `\\x${last.hash}`, state_at: at } };
    }
    const context = task.content && contextKey(keyring, task.origin.organizationId, task.content.contextId);
    return {
      id,
      head: { context_key: context && `\\x${context.toString('hex')}`, ...headRow(task, last.hash) },
      view: viewOf(task, key),
    };
  });
}

async function write(query: Query, projections: Projection[], leaseSeconds: number): Promise<void> {
  const ids = projections.map(({ id }) => id);
  // A step that is still the same keeps its deadline, so a live claim is not disturbed.
  const dueAt = (lane: string) =>
    `CASE WHEN n.${lane}_step IS NOT NULL THEN
       coalesce((SELECT ${lane}_due_at FROM stream_heads WHERE id = n.id AND ${lane}_step = n.${lane}_step), now() + make_interval(secs => $2)) END`;
  const columns =
    'organization_id, workspace_id, version, hash, state, state_at, context_key, expires_at, run_step, fetch_step';
  await query(
    `INSERT INTO stream_heads (id, ${columns}, run_due_at, fetch_due_at)
     SELECT id, ${columns}, ${dueAt('run')}, ${dueAt('fetch')} FROM json_populate_recordset(NULL::stream_heads, $1) n
     ON CONFLICT (id) DO UPDATE SET (${columns}, run_due_at, fetch_due_at) =
       (${columns.replace(/\w+/g, 'excluded.$&')}, excluded.run_due_at, excluded.fetch_due_at)`,
    [JSON.stringify(projections.map(({ head }) => head)), leaseSeconds],
  );
  await query('DELETE FROM task_views WHERE task_id = ANY ($1)', [ids]);
  await query(
    `INSERT INTO task_views SELECT id, (SELECT version FROM stream_heads WHERE id = v.id), sealed
     FROM unnest($1::uuid[], $2::bytea[]) v(id, sealed) WHERE sealed IS NOT NULL`,
    [ids, binaryArray('bytea', projections, ({ view }) => view)],
  );
}

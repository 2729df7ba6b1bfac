// Tables that fill and drain are often thought empty by the planner, which then repeats a subquery for each row.
import pg from 'pg';
import { Blobs } from '../../libs/blobs/src';
import { DiskStore } from '../../libs/blobs/src/disk-store';
import { Database, migrate } from '../../libs/db/src';
import { Heads, WebhookCursors } from '../../libs/event-store/src';
import { Installation } from '../support/installation';

const ROWS = 30_000;
const ORGANIZATION = '00000000-0000-4000-8000-000000000001';

let installation, db;
beforeAll(async () => {
  installation = await Installation.withServers();
  // The time limit only ends a plan that would run for hours.
  db = new Database(new pg.Pool({ connectionString: installation.databaseUrl, statement_timeout: 25_000 }));
  await migrate(db.pool);
  await db.query(`INSERT INTO organizations (id, name) VALUES ($1, 'Busy')`, [ORGANIZATION]);
});
afterAll(async () => {
  await db.close();
  await installation.remove();
});

async function fillAfterDrain(table, columns, values) {
  const fill = (rows) =>
    db.query(`INSERT INTO ${table} (${columns}) SELECT ${values} FROM generate_series(1, ${rows})`);
  await db.query(`ALTER TABLE ${table} SET (autovacuum_enabled = off)`);
  await fill(1000);
  await db.query(`DELETE FROM ${table}`);
  await db.query(`ANALYZE ${table}`);
  await fill(ROWS);
}

it('compacts counts that have piled up, also from two workers at once', async () => {
  await fillAfterDrain('task_counts', 'organization_id, state, change', `'${ORGANIZATION}', 'completed', 2`);
  const heads = new Heads(db);
  await Promise.all([heads.compactCounts(), heads.compactCounts()]);
  expect(await db.query('SELECT state, change FROM task_counts')).toEqual([{ state: 'completed', change: 2 * ROWS }]);
});

it('takes one batch of a backlog of webhooks', async () => {
  const values = `gen_random_uuid(), 1, '${ORGANIZATION}', 0, 1, now()`;
  await fillAfterDrain('webhook_cursors', 'task_id, number, organization_id, delivered, target, due_at', values);
  expect(await new WebhookCursors(db, { leaseSeconds: 30 }).takeOverdue(1000)).toHaveLength(1000);
});

it('takes one batch of a backlog of files', async () => {
  await fillAfterDrain('blob_owners', 'task_id, check_at', `gen_random_uuid(), now() - interval '1 s'`);
  const load = jest.fn();
  await new Blobs(new DiskStore(installation.folder), db).collect(20, load);
  expect(load).toHaveBeenCalledTimes(20);
});

import { join } from 'node:path';
import pg from 'pg';
import { inlineFile, WAIT } from '../support/client';
import { Installation } from '../support/installation';
import { until } from '../support/until';

let servers;
beforeAll(async () => void (servers = await Installation.withServers()));
afterAll(() => servers.remove());

/** Settings for a new database, as its administrator has set it up. */
async function database(name, setting, query = '') {
  await servers.sql(`CREATE DATABASE ${name}`);
  await servers.sql(`ALTER DATABASE ${name} SET ${setting}`);
  return {
    DATABASE_URL: servers.databaseUrl.replace('/postgres?', `/${name}?`) + query,
    REDIS_URL: `redis://localhost?path=${join(servers.dataDir, 'run/redis.sock')}`,
    MASTER_KEY: 'k'.repeat(32),
    DATA_DIR: join(servers.folder, name),
  };
}

async function sqlIn({ DATABASE_URL }, text) {
  const client = new pg.Client(DATABASE_URL);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

it('runs the private database of the tests outside UTC', async () => {
  expect(await servers.sql('SHOW timezone')).toEqual([{ TimeZone: 'Pacific/Chatham' }]);
});

it('keeps true times, and finishes collecting files, in any zone and in a schema of the URL', async () => {
  const settings = await database('zoned', "timezone = 'America/Los_Angeles'", '&schema=Own data');
  const blotter = await servers.start([], settings);
  const { id } = await blotter.client.send(inlineFile('a.txt', 'a'), WAIT);
  const [{ isRecent }] = await sqlIn(
    settings,
    `SELECT abs(extract(epoch FROM now() - created_at)) < 600 AS "isRecent" FROM "Own data".api_keys`,
  );
  expect(isRecent).toBe(true);
  await blotter.client.http(`/api/tasks/${id}`, { method: 'DELETE' });
  await until(async () => (await sqlIn(settings, 'SELECT FROM "Own data".blob_owners')).length === 0);
  expect(await sqlIn(settings, "SELECT FROM pg_tables WHERE schemaname = 'public'")).toEqual([]);
  await blotter.stop();
});

it("uses the search path's schema, and is not ready while the database is read-only", async () => {
  const settings = await database('pathed', 'search_path = privacy');
  await sqlIn(settings, 'CREATE SCHEMA privacy');
  const { client } = await servers.start(['gateway'], settings);
  expect((await client.http('/api/workspaces')).body.workspaces).toHaveLength(1);
  const becomes = (status) => until(async () => (await client.http('/readyz')).status === status);
  await becomes(200);

  await servers.sql('ALTER DATABASE pathed SET default_transaction_read_only = on');
  await servers.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'pathed'");
  expect((await servers.cli(['doctor'], { settings })).stdout).toMatch(/PROBLEM +database writes: .*read-only/);
  expect((await client.http('/readyz')).status).toBe(503);
  await servers.sql('ALTER DATABASE pathed RESET default_transaction_read_only');
  await becomes(200);
});

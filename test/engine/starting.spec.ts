import { execSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { firstText } from '../support/client';
import { freePort, Installation } from '../support/installation';
import { until } from '../support/until';

// One installation's life, in order.
const installation = new Installation({ BOOTSTRAP_KEY: '' });
let blotter, client, task;
afterAll(() => installation.remove());

const failedStart = async (settings, apps = []) => {
  const { code, stderr } = await installation.cli(['start', ...apps], {
    settings: { PORT: await freePort(), ...settings },
  });
  expect(code).toBe(1);
  return stderr;
};

it('prints a key and a curl line that works, whatever commands came first', async () => {
  expect((await installation.cli(['doctor'])).stderr).toContain('not set up');
  await installation.json('org', 'create', 'Early');
  blotter = await installation.start();
  client = blotter.client.as(/API key +(\S+)/.exec(blotter.stdout)[1]);
  task = JSON.parse(execSync(/^curl .*/m.exec(blotter.stdout)[0], { encoding: 'utf8' })).result;
  expect(firstText(task)).toMatch(/^\[PERSON_\w+\] lives at \[STREET_ADDRESS_\w+\]/);
});

it('keeps other local users away from the servers and the key', async () => {
  for (const path of ['run', 'postgres', 'master.key'])
    expect(statSync(join(installation.dataDir, path)).mode & 0o077).toBe(0);
  expect(
    await installation.sql(
      `SELECT current_setting('listen_addresses') AS tcp, current_setting('server_encoding') AS encoding`,
    ),
  ).toEqual([{ tcp: '', encoding: 'UTF8' }]);
});

it('serves metrics only with a credential', async () => {
  expect((await client.as(undefined).http('/metrics')).status).toBe(401);
  expect((await client.http('/metrics')).body).toMatch(/blotter_tasks\{state="completed"\} 1\n/);
});

it('refuses a second start on its data folder, and one on its port', async () => {
  expect(await failedStart()).toContain('is in use by another `blotter start`');
  expect(await failedStart({ PORT: blotter.port }, ['gateway'])).toContain('address already in use');
});

it('restarts each process that dies', async () => {
  const redisPid = Number(/process_id:(\d+)/.exec(await installation.redis((redis) => redis.info()))[1]);
  for (const pid of [...blotter.apps.map((app) => app.pid), redisPid, installation.postgresPid])
    process.kill(pid, 'SIGKILL');
  await until(() => blotter.apps.length === 4);
  expect((await client.send('/redact a')).status.state).toBe('completed');
});

it('runs on servers that it is given, with the right master key and file store only', async () => {
  const settings = {
    DATABASE_URL: installation.databaseUrl,
    REDIS_URL: `redis://localhost?path=${join(installation.dataDir, 'run/redis.sock')}`,
    MASTER_KEY: readFileSync(join(installation.dataDir, 'master.key'), 'utf8'),
    OPS_PORT: await freePort(),
  };
  expect(await failedStart({ ...settings, MASTER_KEY: 'x'.repeat(32) })).toContain(
    'The master key does not open this database',
  );
  expect(await failedStart({ ...settings, DATA_DIR: join(installation.folder, 'elsewhere') })).toContain(
    "not this installation's file store",
  );

  const second = await installation.start([], settings);
  expect(await second.client.as(client.key).get(task.id, 0)).toEqual(task);
  expect(await (await fetch(`http://127.0.0.1:${settings.OPS_PORT}/metrics`)).text()).toContain(
    'blotter_queue_age_seconds{queue="text"}',
  );
  expect(await second.stop()).toBe(0);
});

it('takes over from the servers that a killed supervisor left', async () => {
  const orphan = installation.postgresPid;
  await blotter.kill();
  blotter = await installation.start([], { PORT: blotter.port });
  expect(installation.postgresPid).not.toBe(orphan);
  expect(blotter.stdout).not.toContain(client.key);
  expect(await client.get(task.id, 0)).toEqual(task);
});

it('stops all that it started at Ctrl-C', async () => {
  expect(await blotter.stop('SIGINT')).toBe(0);
  expect(
    ['postgres/data/postmaster.pid', 'run/redis.sock'].filter((path) => existsSync(join(installation.dataDir, path))),
  ).toEqual([]);
  expect(blotter.stderr).not.toContain('It died');
});

it('runs a command with no server up, and names a bad setting', async () => {
  expect((await installation.cli(['migrate'])).stdout).toContain('up to date');
  expect(await failedStart({ TASK_TTL_HOURS: 'soon' })).toContain('BLOTTER_TASK_TTL_HOURS must be a number');
});

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:tls';
import { NO_WAIT } from '../support/client';
import { Installation, postgresProgram } from '../support/installation';
import { startReceiver } from '../support/receiver';
import { startRedisPair } from '../support/redis-pair';
import { until } from '../support/until';

let installation, redis, client;
beforeAll(async () => {
  // No sweep comes to the rescue within a test.
  installation = await Installation.withServers({
    LEASE_SECONDS: 600,
    EGRESS_ALLOW: '127.0.0.1',
    SKILLS: 'test/support/skills.mjs',
  });
  redis = await startRedisPair(installation);
  ({ client } = await installation.start(['gateway', 'pii-worker', 'webhook-worker'], redis.settings));
});
afterAll(async () => {
  await installation.remove();
  await redis.close();
});

const isUp = async () => /dependency="redis"\} 1/.test((await client.http('/metrics')).body);
const linesOf = (text) => installation.logs.split(text).length - 1;

/** A task is worked off, and its job came through the primary. */
async function expectRedisToCarryWork() {
  await until(isUp);
  await until(async () => (await redis.primary.client('LIST')).match(/cmd=bzpopmin/g)?.length >= 4);
  await redis.primary.config('RESETSTAT');
  expect((await client.send('/redact a')).status.state).toBe('completed');
  expect(await redis.primary.info('commandstats')).toMatch(/cmdstat_zadd/);
}

it('follows a failover', async () => {
  await expectRedisToCarryWork();
  await redis.failOver();
  await expectRedisToCarryWork();
});

it('replaces connections that were lost without a word', async () => {
  const before = linesOf('Redis is back');
  redis.relay.goSilent();
  await until(() => linesOf('Redis is back') >= before + 2);
  await expectRedisToCarryWork();
  await until(async () => /sub=1/.test(await redis.primary.client('LIST')));
});

it('reports a full Redis, and meanwhile works from the database', async () => {
  const hook = await startReceiver();
  await redis.primary.config('SET', 'maxmemory', 1);
  try {
    expect(await isUp()).toBe(false);
    const task = await client.send('/redact a', { configuration: { pushNotificationConfig: { url: hook.url } } });
    expect(task.status.state).toBe('completed');
    await until(() => hook.received.some(({ body }) => body.status.state === 'completed'));
    expect(installation.logs).toContain('Redis is out of memory');
  } finally {
    await redis.primary.config('SET', 'maxmemory', 0);
    hook.close();
  }
  await expectRedisToCarryWork();
});

it('replaces a queue consumer that met an error while it connected', async () => {
  await redis.primary.acl('SETUSER', 'default', '-info');
  const worker = await installation.start(['agent-worker'], redis.settings);
  await worker.printed(/A queue consumer met an error/);
  await redis.primary.acl('SETUSER', 'default', '+info');
  expect((await client.settled((await client.send('/echo a', NO_WAIT)).id)).status.state).toBe('completed');
  await worker.stop();
});

it('gives a restored copy keys of its own', async () => {
  await installation.sql('CREATE DATABASE copy');
  const DATABASE_URL = installation.databaseUrl.replace('/postgres?', '/copy?');
  const dump = execFileSync(postgresProgram('pg_dump'), [installation.databaseUrl]);
  execFileSync(postgresProgram('psql'), ['--set=ON_ERROR_STOP=1', DATABASE_URL], { input: dump });
  const copy = await installation.start(['pii-worker'], { ...redis.settings, DATABASE_URL });
  const prefixes = async () => new Set((await redis.primary.keys('*')).map((key) => key.split(':')[0]));
  expect((await prefixes()).size).toBe(2);
  await copy.stop();
});

it('names the server in a TLS handshake', async () => {
  const names = [];
  const server = createServer({ SNICallback: (name, done) => done(new Error(`Seen ${names.push(name)} times`)) });
  await once(server.listen(0, 'localhost'), 'listening');
  const REDIS_URL = `rediss://localhost:${server.address().port}`;
  const app = await installation.start(['retention-worker'], { ...redis.settings, REDIS_URL });
  await app.kill();
  server.close();
  expect(names[0]).toBe('localhost');
});

it.each([':wrong@', ''])('refuses to start with the password "%s"', async (password) => {
  await redis.primary.config('SET', 'requirepass', 'right');
  const REDIS_URL = redis.settings.REDIS_URL.replace('//', `//${password}`);
  await expect(installation.start(['pii-worker'], { ...redis.settings, REDIS_URL })).rejects.toThrow(
    'Redis refuses the user name or password',
  );
});

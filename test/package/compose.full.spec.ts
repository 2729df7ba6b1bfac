import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { inlineFile, WAIT } from '../support/client';
import { cleanEnvironment, freePort, Installation, ROOT } from '../support/installation';
import { startReceiver } from '../support/receiver';
import { until } from '../support/until';

// No container is started: the file is read by Compose, and its commands are run as plain processes.
const secrets = { POSTGRES_PASSWORD: 'password', BLOTTER_MASTER_KEY: 'k'.repeat(32) };
const compose = (variables) =>
  spawnSync('docker-compose', ['--env-file', '/dev/null', 'config', '--format', 'json'], {
    cwd: ROOT,
    env: { ...cleanEnvironment(), ...variables },
    encoding: 'utf8',
  });

it.each(Object.keys(secrets))('has no default for %s', (name) => {
  expect(compose({ ...secrets, [name]: '' })).toMatchObject({ status: 1, stderr: expect.stringContaining(name) });
});

it('builds no tag twice', () => {
  const services = Object.entries(JSON.parse(compose(secrets).stdout).services).filter(([, { build }]) => build);
  expect(new Set(services.map(([name, { image }]) => image ?? name)).size).toBe(6);
});

it('runs each service alone, all starting at once on an empty database', async () => {
  const services = Object.values(JSON.parse(compose(secrets).stdout).services).filter(({ build }) => build);
  const installation = await Installation.withServers({
    SKILLS: 'test/support/skills.mjs',
    MASTER_KEY: secrets.BLOTTER_MASTER_KEY,
  });
  const hook = await startReceiver();
  try {
    const servers = {
      DATABASE_URL: installation.databaseUrl,
      REDIS_URL: `redis://localhost?path=${join(installation.dataDir, 'run/redis.sock')}`,
    };
    const apps = await Promise.all(
      services.map(async ({ command: [verb, ...names], environment }) => {
        const given = Object.entries(environment).flatMap(([name, value]) =>
          value ? [[name.replace('BLOTTER_', ''), value]] : [],
        );
        const OPS_PORT = await freePort();
        const app = await installation.start(names, {
          ...Object.fromEntries(given),
          ...servers,
          OPS_PORT,
          EGRESS_ALLOW: '127.0.0.1',
        });
        expect([verb, (await fetch(`http://127.0.0.1:${OPS_PORT}/readyz`)).status]).toEqual(['start', 200]);
        return app;
      }),
    );
    const { client } = apps.find(({ stdout }) => stdout.includes('curl'));
    const configuration = { ...WAIT.configuration, pushNotificationConfig: { url: hook.url } };
    const tasks = [await client.send(inlineFile('a.txt', 'a'), { configuration }), await client.send('/echo a')];
    expect(tasks.map(({ status }) => status.state)).toEqual(['completed', 'completed']);
    await until(async () => hook.received.length > 0 && (await installation.sql('SELECT FROM checkpoints')).length > 0);
    expect(await Promise.all(apps.map((app) => app.stop('SIGTERM')))).toEqual([0, 0, 0, 0, 0, 0]);
  } finally {
    hook.close();
    await installation.remove();
  }
});

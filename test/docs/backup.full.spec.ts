import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { firstText, inlineFile, WAIT } from '../support/client';
import { API_KEY, cleanEnvironment, CLI, Installation, postgresProgram } from '../support/installation';
import { blocksOf } from './support';

// Needs jq.
const [backUp, restore, eraseAgain] = blocksOf('sh', ['backup']).map(([, , code]) => code);
const [original, other] = [new Installation(), new Installation()];
const cwd = original.folder;
afterAll(() => Promise.all([original.remove(), other.remove()]));

function run(script, settings) {
  const variables = Object.entries(settings).map(([name, value]) => [`BLOTTER_${name}`, value]);
  const PATH = [cwd, dirname(postgresProgram('psql')), process.env.PATH].join(':');
  const env = { ...cleanEnvironment(), ...Object.fromEntries(variables), PATH };
  return execFileSync('bash', ['-euo', 'pipefail', '-c', script], { cwd, env, encoding: 'utf8' });
}

/** An empty database with an ordinary owner, on a server that has no role "blotter". */
async function databaseElsewhere() {
  await other.holdServers();
  await other.sql('CREATE ROLE dba SUPERUSER LOGIN; CREATE ROLE privacy LOGIN');
  const dba = new pg.Client(other.databaseUrl.replace('blotter@', 'dba@'));
  await dba.connect();
  await dba.query('ALTER ROLE blotter RENAME TO founder');
  await dba.query('CREATE DATABASE restored OWNER privacy');
  await dba.end();
  return other.databaseUrl.replace('blotter@localhost/postgres', 'privacy@localhost/restored');
}

it("restores on another server by the backup page's commands, and erases again", async () => {
  symlinkSync(CLI, join(cwd, 'blotter'));
  const { client } = await original.start();
  const text = await client.send('/redact ana@example.com');
  const file = await client.send(inlineFile('a.txt', 'plain'), WAIT);
  const erased = await client.send('/redact bo@example.com');
  run(backUp, { DATA_DIR: original.dataDir });
  await client.http(`/api/tasks/${erased.id}`, { method: 'DELETE' });
  writeFileSync(join(cwd, 'export.jsonl'), (await original.cli(['audit', 'export'])).stdout);

  const settings = {
    DATABASE_URL: await databaseElsewhere(),
    REDIS_URL: `redis://localhost?path=${join(other.dataDir, 'run/redis.sock')}`,
    DATA_DIR: join(other.folder, 'restored'),
    MASTER_KEY: readFileSync(join(original.dataDir, 'master.key'), 'utf8').trim(),
  };
  expect(run(restore, settings)).toMatch(/^Verified/m);
  const { client: copy, url } = await other.start([], settings);
  expect(firstText(await copy.send(`/restore ${firstText(text)}`, { referenceTaskIds: [text.id] }))).toBe(
    'ana@example.com',
  );
  expect(await (await fetch((await copy.get(file.id)).artifacts[0].parts[0].file.uri)).text()).toBe('plain');

  expect((await copy.get(erased.id)).status.state).toBe('completed');
  run(eraseAgain, { URL: url, API_KEY });
  await expect(copy.get(erased.id)).rejects.toMatchObject({ code: -32001 });
});

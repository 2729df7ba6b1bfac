import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { api, newKey } from '../access/support';
import { firstText, inlineFile, NO_WAIT, sendParams, WAIT } from '../support/client';
import { Installation, postgresProgram } from '../support/installation';
import { startReceiver } from '../support/receiver';
import { inParallel, until } from '../support/until';

const installation = new Installation({ SKILLS: 'test/support/skills.mjs', EGRESS_ALLOW: '127.0.0.1' });
let blotter, client, briefly;
beforeAll(async () => {
  blotter = await installation.start();
  ({ client } = blotter);
  const workspace = await api(client, 'POST', '/api/workspaces', { name: 'Brief' });
  const environmentId = workspace.environments[0].id;
  await api(client, 'PATCH', `/api/environments/${environmentId}`, { ttlHours: 3 / 3600 });
  briefly = { metadata: { blotter: { environmentId } } };
});
afterAll(() => installation.remove());

const isGone = async (id) => (await client.rpc('tasks/get', { id })).error?.code === -32001;
const filesOf = (id) => join(installation.dataDir, 'files', id);

async function expectErased(id) {
  expect(await isGone(id)).toBe(true);
  for (const table of ['task_keys', 'task_payloads', 'task_views', 'webhook_cursors'])
    expect(await installation.sql(`SELECT FROM ${table} WHERE task_id = $1`, [id])).toEqual([]);
  expect(
    await installation.sql(
      'SELECT FROM message_keys WHERE task_id = $1 AND fingerprint IS NOT NULL UNION SELECT FROM stream_heads WHERE id = $1 AND context_key IS NOT NULL',
      [id],
    ),
  ).toEqual([]);
  await until(() => !existsSync(filesOf(id)));
  const { events, chain } = await api(client, 'GET', `/api/audit/tasks/${id}/events`);
  expect([events.at(-1).type, chain.valid]).toEqual(['task.purged', true]);
  expect(await api(client, 'GET', `/api/audit/tasks/${id}?version=1`)).toMatchObject({
    status: { state: 'submitted' },
    audit: { content: false },
  });
}

it('purges a finished task at its TTL and never an active one, and a late retry brings nothing back', async () => {
  const [paused, running] = [
    await client.send('hello', briefly),
    await client.send('/hang', { ...briefly, ...NO_WAIT }),
  ];
  const params = sendParams(['/redact ana@example.com', inlineFile('a.txt', 'a')], { ...briefly, ...WAIT });
  const task = await client.call('message/send', params);
  expect(Date.parse(task.metadata.expiresAt) - Date.parse(task.status.timestamp)).toBe(3000);
  expect(readdirSync(filesOf(task.id))).toHaveLength(2);

  await until(() => isGone(task.id));
  expect((await client.rpc('message/send', params)).error.code).toBe(-32001);
  await expectErased(task.id);
  expect((await fetch(task.artifacts[1].parts[0].file.uri)).status).toBe(404);
  expect(
    (await client.send(`/restore ${firstText(task)}`, { contextId: task.contextId })).artifacts[0].parts[1].data
      .unknownTokens,
  ).toEqual([firstText(task)]);
  expect([await isGone(paused.id), await isGone(running.id)]).toEqual([false, false]);
  await client.cancel(running.id);

  // One more TTL later, the id is free again.
  expect((await until(async () => (await client.rpc('message/send', params)).result)).id).not.toBe(task.id);
});

it('purges a task whose content is damaged, and a rebuild names one and goes on', async () => {
  const [expiring, kept] = [await client.send('/redact a', briefly), await client.send('/redact b')];
  const flipFirstByte = (table, { id }) =>
    installation.sql(`UPDATE ${table} SET sealed = set_byte(sealed, 0, get_byte(sealed, 0) # 1) WHERE task_id = $1`, [
      id,
    ]);
  for (const table of ['task_views', 'task_payloads']) await flipFirstByte(table, expiring);
  await until(() => isGone(expiring.id));
  await expectErased(expiring.id);

  await flipFirstByte('task_payloads', kept);
  const later = await client.send('/redact c');
  await flipFirstByte('task_views', later);
  const { code, stderr } = await installation.cli(['projections', 'rebuild']);
  await flipFirstByte('task_payloads', kept);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`left as they were: ${kept.id}.`)]);
  expect(firstText(await client.get(later.id))).toBe('c');
});

it('erases a running task now, for its sender or an admin only', async () => {
  const [sender, colleague] = await Promise.all([newKey(client), newKey(client)]);
  const { id } = await sender.send(['/hang', inlineFile('a.txt', 'a')], NO_WAIT);
  await until(async () => (await sender.get(id)).status.message);
  const erase = async (who) => (await who.http(`/api/tasks/${id}`, { method: 'DELETE' })).status;
  expect([await erase(colleague), await erase(sender), await erase(client)]).toEqual([403, 204, 404]);
  await expectErased(id);
});

it('collects a file that nothing refers to, and keeps the others', async () => {
  const { id } = await client.send(inlineFile('a.txt', 'a'), WAIT);
  const used = readdirSync(filesOf(id));
  writeFileSync(join(filesOf(id), '2-left-by-a-lost-attempt'), 'x');
  await installation.sql('UPDATE blob_owners SET check_at = now()');
  await until(() => readdirSync(filesOf(id)).length === used.length);
  expect(readdirSync(filesOf(id))).toEqual(used);
});

it('keeps a file that a paused skill remembers', async () => {
  const { id } = await client.send('/keep');
  await installation.sql('UPDATE blob_owners SET check_at = now()');
  await until(
    async () =>
      (await installation.sql('SELECT FROM blob_owners WHERE check_at IS NULL')).length > 0 &&
      (await installation.sql('SELECT FROM blob_owners WHERE check_at <= now()')).length === 0,
  );
  expect(await (await fetch((await client.send('yes', { taskId: id })).artifacts[0].parts[0].file.uri)).text()).toBe(
    'kept',
  );
});

it('rebuilds heads, counts and read models from nothing, and while serving, with no side effect', async () => {
  const hook = await startReceiver();
  const { id } = await client.send('/redact a', { configuration: { pushNotificationConfig: { url: hook.url } } });
  await until(() => hook.received.length === 4);
  await until(
    async () =>
      (await installation.sql(`SELECT FROM stream_heads WHERE expires_at < now() + interval '1 minute'`)).length === 0,
  );
  const list = () =>
    client.call(
      'ListTasks',
      { historyLength: 9, statusTimestampAfter: '2000-01-01T00:00:00Z' },
      { 'a2a-version': '1.0' },
    );
  const state = async () => [
    await installation.sql('SELECT * FROM stream_heads ORDER BY id'),
    await installation.sql('SELECT task_id FROM task_views ORDER BY 1'),
    await client.get(id),
  ];
  const before = await state();
  await installation.sql('TRUNCATE stream_heads, task_views, task_counts');
  expect((await installation.cli(['projections', 'rebuild'])).stdout).toContain(`Rebuilt ${before[0].length} streams`);
  expect(await state()).toEqual(before);

  let rebuilding = true;
  const load = inParallel(8, 8, async () => {
    while (rebuilding) expect((await client.send('/redact a')).status.state).toBe('completed');
  });
  expect((await installation.cli(['projections', 'rebuild']).finally(() => (rebuilding = false))).code).toBe(0);
  await load;
  expect((await client.call('ListTasks', {}, { 'a2a-version': '1.0' })).totalSize).toBe((await list()).totalSize);
  expect([(await installation.cli(['audit', 'verify'])).code, hook.received.length]).toEqual([0, 4]);
  hook.close();
});

it('serves the same tasks from a dump in a new cluster', async () => {
  const task = await client.send(['/redact ana@example.com', inlineFile('a.txt', 'kept')], WAIT);
  const dump = execFileSync(postgresProgram('pg_dump'), [installation.databaseUrl], { maxBuffer: 1 << 30 });
  const copy = new Installation();
  try {
    mkdirSync(copy.dataDir);
    for (const name of ['master.key', 'files'])
      cpSync(join(installation.dataDir, name), join(copy.dataDir, name), { recursive: true });
    await copy.holdServers();
    execFileSync(postgresProgram('psql'), ['--set=ON_ERROR_STOP=1', copy.databaseUrl], { input: dump });
    const restored = await (await copy.start(['gateway'])).client.get(task.id);
    expect([firstText(restored), await (await fetch(restored.artifacts[1].parts[0].file.uri)).text()]).toEqual([
      firstText(task),
      'kept',
    ]);
    expect((await copy.cli(['audit', 'verify'])).code).toBe(0);
  } finally {
    await copy.remove();
  }
});

it('has a doctor that is content, until something is wrong', async () => {
  expect((await installation.cli(['doctor'])).code).toBe(0);
  await installation.sql('ALTER TABLE task_events DISABLE TRIGGER append_only');
  expect(await installation.cli(['doctor'], { settings: { SKILLS: 'none.mjs' } })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/PROBLEM {2}append-only log[^]*PROBLEM {2}skills/),
  });
});

it('rotates the master key and changes no task or token, and then cancels what is left waiting', async () => {
  const task = await client.send('/redact ana@example.com');
  const paused = await client.send('hello');
  const keyFile = join(installation.dataDir, 'master.key');
  const old = readFileSync(keyFile, 'utf8').trim();
  const rotate = (MASTER_KEY = '') => installation.cli(['master-key', 'rotate'], { settings: { MASTER_KEY } });
  expect((await rotate()).stderr).toContain('Stop Blotter first');
  await blotter.stop();

  expect((await rotate()).code).toBe(0);
  expect((await installation.cli(['migrate'], { settings: { MASTER_KEY: old } })).stderr).toContain('does not open');
  const newest = 'n'.repeat(32);
  expect((await rotate(`${newest},${readFileSync(keyFile, 'utf8')}`)).code).toBe(0);

  ({ client } = await installation.start([], { MASTER_KEY: newest, PAUSE_TIMEOUT_HOURS: 1 / 3600 }));
  expect(await client.get(task.id, 0)).toEqual(task);
  expect(firstText(await client.send('/redact ana@example.com', { contextId: task.contextId }))).toBe(firstText(task));
  expect((await client.settled(paused.id, ['canceled'])).status.message.parts[0].text).toContain(
    'no answer came in time',
  );
});

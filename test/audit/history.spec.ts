import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { api, newKey } from '../access/support';
import { firstText } from '../support/client';
import { freePort, Installation } from '../support/installation';
import { until } from '../support/until';

let installation, blotter, admin, auditor, sender, task, other;
const save = (name, content) => {
  writeFileSync(join(installation.folder, name), content);
  return join(installation.folder, name);
};
const audit = (...args) => installation.cli(['audit', ...args]);

beforeAll(async () => {
  installation = await Installation.withServers();
  blotter = await installation.start(['gateway', 'pii-worker']);
  admin = blotter.client;
  [auditor, sender] = await Promise.all([newKey(admin, ['audit']), newKey(admin)]);
  const { id } = await sender.send('Mail ana@example.com', {
    metadata: { blotter: { policy: { entities: { URL: 'keep' }, never: ['Acme'] } } },
  });
  task = await sender.send('redact', { taskId: id });
  other = await sender.send('/redact b');
});
afterAll(() => installation.remove());

it('replays, exports and verifies with a role that may only read', async () => {
  await installation.sql('CREATE ROLE reader LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader');
  const settings = {
    DATABASE_URL: installation.databaseUrl.replace('blotter@', 'reader@'),
    REDIS_URL: `redis://127.0.0.1:${await freePort()}`,
    MASTER_KEY: readFileSync(join(installation.dataDir, 'master.key'), 'utf8').trim(),
  };
  for (const args of [['replay', task.id], ['export'], ['verify']])
    expect(await installation.cli(['audit', ...args], { settings })).toMatchObject({ code: 0 });
});

describe('the audit API', () => {
  it('says who did what, with no content', async () => {
    const { events, chain } = await api(auditor, 'GET', `/api/audit/tasks/${task.id}/events`);
    expect(events.map(({ version, type, actor }) => [version, type, actor])).toEqual([
      [1, 'task.submitted', sender.id],
      [2, 'task.input-required', sender.id],
      [3, 'message.received', sender.id],
      [4, 'task.working', sender.id],
      [5, 'artifact.added', 'pii-worker'],
      [6, 'task.completed', 'pii-worker'],
    ]);
    expect([chain.valid, /ana@|Acme/.test(JSON.stringify(events))]).toEqual([true, false]);
  });

  it('shows a task as it stood, with its policy, detector and counts', async () => {
    const replay = (query) => api(auditor, 'GET', `/api/audit/tasks/${task.id}?${query}`);
    const { events } = await api(auditor, 'GET', `/api/audit/tasks/${task.id}/events`);
    expect(await replay('version=2')).toEqual(await replay(`at=${events[1].at}`));
    expect(await replay('version=2')).toMatchObject({
      version: 2,
      status: { state: 'input-required' },
      audit: { counts: {}, content: false },
    });
    const latest = await replay('');
    expect(latest.audit).toMatchObject({
      skill: 'pii-redact',
      counts: { EMAIL_ADDRESS: 1 },
      detector: expect.any(String),
      policy: { entities: { URL: 'keep' } },
    });
    expect([latest.history, latest.artifacts, latest.contextId]).toEqual([undefined, undefined, undefined]);
    expect(JSON.parse((await audit('replay', task.id, '--version', '2')).stdout)).toEqual(await replay('version=2'));
    for (const query of ['version=0', 'version=99', 'at=yesterday', 'at=2001-01-01', 'at=2099-02-30'])
      await expect(replay(query)).rejects.toThrow(/400/);
  });

  it('records a read of content, and a restore, on the task that they reveal', async () => {
    expect((await api(admin, 'GET', `/api/audit/tasks/${task.id}?version=1`)).history).toMatchObject([
      { parts: [{ text: 'Mail ana@example.com' }] },
    ]);
    const restore = await admin.send(`/restore ${firstText(task)}`, { referenceTaskIds: [task.id] });
    const [{ actor }] = await installation.events(restore.id);
    expect((await installation.events(task.id)).slice(6)).toMatchObject([
      { type: 'content.read', actor },
      { type: 'content.restored', actor, data: { into: restore.id, tokens: 1 } },
    ]);
  });

  it('exports by organization, task and time', async () => {
    const { organizationId: foreign } = await installation.json('org', 'create', 'Other');
    const streamsIn = (lines) => [...new Set([...lines.matchAll(/"stream":"([^"]+)"/g)].map(([, id]) => id))];
    const exported = async (query) => streamsIn((await auditor.http(`/api/audit/export?${query}`)).body);
    expect(await exported('')).toHaveLength(4);
    expect(await exported(`taskId=${task.id}`)).toEqual([task.id]);
    expect(await exported(`taskId=${foreign}`)).toEqual([]);
    expect(await exported(`from=${other.status.timestamp}&to=${other.status.timestamp}`)).toEqual([other.id]);
    expect(streamsIn((await audit('export', '--org', foreign)).stdout)).toEqual([foreign]);
  });
});

describe('verifying an export, with the public key alone', () => {
  let lines, key;
  beforeAll(async () => {
    lines = (await auditor.http('/api/audit/export')).body.trim().split('\n');
    key = save('key.pem', (await audit('public-key')).stdout);
  });
  const noDatabase = { DATA_DIR: '/dev/null/none' };
  const verify = (changed) =>
    installation.cli(['audit', 'verify', save('export.jsonl', changed.join('\n')), '--public-key', key], {
      settings: noDatabase,
    });
  const isEvent = (line, ...versions) =>
    versions.some((version) => line.includes(`"stream":"${other.id}","version":${version},`));

  it('passes one that is whole', async () => {
    expect(await verify(lines)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`Verified ${lines.length - 2} events in 4 streams`),
    });
  });

  it.each([
    [
      'an edited event',
      () => lines.map((line) => (isEvent(line, 2) ? line.replace('pii-worker', 'someone') : line)),
      'Event 2 of ID does not match',
    ],
    ['a removed event', () => lines.filter((line) => !isEvent(line, 2)), 'Event 2 of ID is missing'],
    ['a cut tail', () => lines.filter((line) => !isEvent(line, 3, 4)), 'Event 3 of ID is missing'],
    ['a deleted stream', () => lines.filter((line) => !isEvent(line, 1, 2, 3, 4)), 'Event 1 of ID is missing'],
    ['a changed list of heads', () => [lines[0].replace(other.id, task.id), ...lines.slice(1)], 'Line 1 was changed'],
    ['all but the manifest removed', () => lines.slice(-1), 'before line 1 is missing'],
    ['a missing manifest', () => lines.slice(0, -1), 'cut short'],
    ['an empty file', () => [], 'cut short'],
  ])('catches %s', async (_name, change, fault) => {
    expect(await verify(change())).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(fault.replace('ID', other.id)),
    });
  });
});

describe('verifying the database', () => {
  let checkpoint;
  const TABLES = ['task_events', 'stream_heads', 'task_payloads', 'checkpoints'];
  const asOwner = (statements) =>
    installation.sql(`BEGIN; SET LOCAL session_replication_role = replica; ${statements}; COMMIT`);

  it('says how many events no checkpoint covers, until the retention worker has signed them', async () => {
    const [{ count }] = await installation.sql('SELECT count(*) FROM task_events');
    expect((await audit('verify')).stdout).toContain(`No checkpoint covers ${count} events`);
    await installation.start(['retention-worker']);
    await until(async () => (await api(auditor, 'GET', `/api/audit/tasks/${other.id}/events`)).chain.checkpointed);
    expect((await audit('verify')).stdout).toContain('No checkpoint covers 0 events');

    checkpoint = save('checkpoint.jsonl', (await audit('checkpoint')).stdout);
    await sender.send('/redact later');
    expect((await audit('verify', '--checkpoint', checkpoint)).code).toBe(0);
    await installation.sql(TABLES.map((table) => `CREATE TABLE saved_${table} AS TABLE ${table}`).join(';'));
  });

  // The thorough forger also mends the head and removes the stored checkpoints, which leaves only the kept one.
  const mendHead = `UPDATE stream_heads SET (version, hash) = (SELECT version, hash FROM task_events WHERE stream_id = id ORDER BY version DESC LIMIT 1) WHERE id = 'ID'; DELETE FROM checkpoints`;
  async function rewriteLast() {
    const [previous, last] = await installation.sql(
      'SELECT * FROM task_events WHERE stream_id = $1 AND version > 2 ORDER BY version',
      [other.id],
    );
    const body = last.body.replace('pii-worker', 'someone');
    const hash = createHash('sha256')
      .update(previous.hash.toString('hex') + body)
      .digest('hex');
    return `UPDATE task_events SET body = '${body}', hash = '\\x${hash}' WHERE stream_id = 'ID' AND version = 4; ${mendHead}`;
  }

  it.each([
    [
      'an edited event',
      `UPDATE task_events SET body = replace(body, 'pii-worker', 'someone') WHERE stream_id = 'ID' AND version = 2`,
      'Event 2 of ID does not match',
    ],
    ['a removed event', `DELETE FROM task_events WHERE stream_id = 'ID' AND version = 2`, 'Event 2 of ID is missing'],
    [
      'a swapped payload',
      `UPDATE task_payloads SET sealed = 'x' WHERE task_id = 'ID' AND version = 3`,
      'Event 3 of ID has a payload',
    ],
    [
      'a cut tail',
      `DELETE FROM task_events WHERE stream_id = 'ID' AND version > 2; ${mendHead}`,
      'Event 3 of ID is missing',
    ],
    [
      'a deleted stream',
      `DELETE FROM task_events WHERE stream_id = 'ID'; DELETE FROM stream_heads WHERE id = 'ID'; DELETE FROM checkpoints`,
      'Event 1 of ID is missing',
    ],
    ['a rewritten stream', rewriteLast, 'Event 4 of ID does not match a checkpoint'],
  ])('catches %s', async (_name, tamper, fault) => {
    await asOwner((typeof tamper === 'string' ? tamper : await tamper()).replaceAll("'ID'", `'${other.id}'`));
    const result = await audit('verify', '--checkpoint', checkpoint);
    await asOwner(TABLES.map((table) => `DELETE FROM ${table}; INSERT INTO ${table} TABLE saved_${table}`).join(';'));
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(fault.replace('ID', other.id)) });
  });
});

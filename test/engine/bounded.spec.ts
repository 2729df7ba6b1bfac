import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Database } from '../../libs/db/src';
import { SharedPolicies } from '../../libs/event-store/src';
import { api, newKey, newOrganization, SKILLS } from '../access/support';
import { collect, firstText, inlineFile, NO_WAIT, sendParams, WAIT } from '../support/client';
import { Installation } from '../support/installation';
import { startReceiver } from '../support/receiver';
import { startRedisPair } from '../support/redis-pair';
import { startRelay } from '../support/relay';
import { inParallel, times, until } from '../support/until';
import { median, walOf } from '../support/wal';

const V1 = { 'a2a-version': '1.0' };
// Half a megabyte that is quickly scanned.
const BULK = '. '.repeat(249_000);

let installation, redis, database, client, settings;
beforeAll(async () => {
  installation = await Installation.withServers({ SKILLS, EGRESS_ALLOW: '127.0.0.1' });
  redis = await startRedisPair(installation);
  database = await startRelay({ path: join(installation.dataDir, 'run/.s.PGSQL.5432') });
  settings = { ...redis.settings, DATABASE_URL: `postgresql://blotter@127.0.0.1:${database.port}/postgres` };
  const apps = ['gateway', 'attachment-worker', 'pii-worker', 'agent-worker', 'webhook-worker'];
  ({ client } = await installation.start(apps, settings));
});
afterAll(async () => {
  await installation.remove();
  await redis.close();
  database.close();
});

async function bytesReadBy(work) {
  const before = database.bytesBack;
  await work();
  return database.bytesBack - before;
}
const usualWalOf = async (work) => median(await inParallel(9, 1, () => walOf(installation, work)));

describe('a large task', () => {
  let task, link;
  beforeAll(async () => {
    task = await client.send([`/redact ana@example.com ${BULK}`, inlineFile('a.txt', BULK)], WAIT);
    link = task.artifacts[1].parts[0].file.uri;
  });

  it('costs a list, a download, a restore and a refused cancel next to nothing', async () => {
    const token = firstText(task).split(' ')[0];
    const reads = {
      list: async () => expect((await client.call('ListTasks', {}, V1)).tasks).toHaveLength(1),
      download: async () => expect(await (await fetch(link)).text()).toBe(BULK),
      restore: async () =>
        expect(firstText(await client.send(`/restore ${token}`, { contextId: task.contextId }))).toBe(
          'ana@example.com',
        ),
      cancel: () => expect(client.cancel(task.id)).rejects.toThrow('-32002'),
    };
    for (const [name, read] of Object.entries(reads))
      expect([name, (await bytesReadBy(read)) < 100_000]).toEqual([name, true]);
  });

  it('costs a get what it returns', async () => {
    // The driver gets two hex digits for a byte.
    expect(await bytesReadBy(() => client.get(task.id, 0))).toBeLessThan(2.2 * BULK.length);
    expect(await bytesReadBy(() => client.get(task.id))).toBeLessThan(4.2 * BULK.length);
  });

  it('has its reads recorded in under 10 KB each', async () => {
    const reviewer = await newKey(client, ['a2a', 'restore']);
    expect(await usualWalOf(async () => (await fetch(link)).text())).toBeLessThan(10_000);
    expect(await usualWalOf(() => reviewer.get(task.id))).toBeLessThan(10_000);
    expect((await installation.events(task.id)).at(-1).type).toBe('content.read');
  });

  it('is the same when its read model is lost, and gets a new one', async () => {
    const shown = async () => JSON.stringify(await client.get(task.id)).replace(/expires=[^"]+/g, '');
    const before = await shown();
    await installation.sql('DELETE FROM task_views WHERE task_id = $1', [task.id]);
    expect((await shown()) === before).toBe(true);
    expect(await bytesReadBy(() => client.call('ListTasks', {}, V1))).toBeLessThan(100_000);
  });

  it('reaches streams and webhooks of both versions whole', async () => {
    const [whole, updates] = [await startReceiver(), await startReceiver()];
    const { id: taskId } = await client.send(BULK, { configuration: { pushNotificationConfig: { url: whole.url } } });
    await client.call('CreateTaskPushNotificationConfig', { taskId, url: updates.url }, V1);
    const streamed = await collect(client.stream('message/stream', sendParams('echo', { taskId })));
    await until(() => whole.received.at(-1)?.body.status.state === 'completed' && updates.received.length === 3);
    for (const hook of [whole, updates]) hook.close();
    const artifacts = [
      streamed.flatMap(({ result }) => result.artifact ?? result.artifacts ?? [])[0],
      whole.received.at(-1).body.artifacts[0],
      updates.received[1].body.artifactUpdate.artifact,
    ];
    expect(artifacts.map(({ parts }) => parts[0].text === BULK)).toEqual([true, true, true]);
  });
});

it('ends a page of large tasks early, and gives the rest on the next', async () => {
  const { client: owner } = await newOrganization(client);
  await inParallel(3, 1, () => owner.send(times(13, () => BULK)));
  const first = await owner.call('ListTasks', { historyLength: 9 }, V1);
  const second = await owner.call('ListTasks', { historyLength: 9, pageToken: first.nextPageToken }, V1);
  expect([first.tasks.length, second.tasks.length, second.nextPageToken]).toEqual([2, 1, '']);
});

it('writes as much for a late message of a thread as for an early one', async () => {
  const { id: taskId } = await client.send('/redact Hello');
  const say = () =>
    client.at('/rest/a2a').send(`Write to ana@example.com. ${'So it goes. '.repeat(40)}`, { taskId, ...WAIT });
  const fifty = () => walOf(installation, () => inParallel(50, 1, say));
  const [early, , , late] = await inParallel(4, 1, fifty);
  expect(late).toBeLessThan(1.5 * early);
});

describe("an environment's large policy", () => {
  const terms = (prefix, length) => times(10_000, (index) => `${prefix}${index}q`.padEnd(length, 'é'));
  let owner, save;
  beforeAll(async () => {
    const organization = await newOrganization(client);
    owner = organization.client;
    save = (policy) => api(owner, 'PATCH', `/api/environments/${organization.environmentId}`, { policy });
  });

  it('can be as large as the docs say', async () => {
    const { policy } = await save({ always: terms('a', 200), never: terms('n', 200) });
    expect([policy.always.length, policy.never.length]).toEqual([10_000, 10_000]);
  });

  it("is not stored with each task, also under a request's own", async () => {
    await save({ action: 'label', always: terms('a', 0) });
    const metadata = { blotter: { policy: { always: ['the plan'] } } };
    const redact = async () =>
      expect(firstText(await owner.send('/redact a77q, the plan', { metadata }))).toBe('[CUSTOM], [CUSTOM]');
    expect(await usualWalOf(redact)).toBeLessThan(20_000);
  });

  it('stays with the tasks that were sent under it, and is erased after the last', async () => {
    const forget = async (hours) => {
      await installation.sql('UPDATE shared_policies SET used_at = now() - make_interval(mins => $1)', [hours * 60]);
      await new SharedPolicies(new Database(installation.pool)).forgetUnused();
      return (await installation.sql('SELECT FROM shared_policies')).length;
    };
    const { id: taskId } = await owner.send('/redact a1q');
    await save(null);
    const reopened = await owner.at('/rest/a2a').send('a2q', { taskId, ...WAIT });
    expect(reopened.artifacts[1].parts[0].text).toBe('[CUSTOM]');

    // The head of a task from two hours ago.
    const old = `${(Date.now() - 7_200_000).toString(16).padStart(12, '0')}${'0'.repeat(20)}`;
    await installation.sql(
      `INSERT INTO stream_heads (id, organization_id, version, hash, state_at, context_key)
       SELECT $1, organization_id, 1, hash, state_at, context_key FROM stream_heads WHERE id = $2`,
      [old, taskId],
    );
    expect(await forget(2)).toBe(1);
    await installation.sql('DELETE FROM stream_heads WHERE id = $1', [old]);
    expect([await forget(0), await forget(2)]).toEqual([1, 0]);
  });

  it('keeps a task off the shared thread only if the request has a long list indexed anew', async () => {
    await save({ action: 'label', always: terms('a', 20) });
    const queueUnder = async (policy?) => {
      const task = await owner.send('/redact ana@example.com', { metadata: { blotter: { policy } } });
      expect(firstText(task)).toBe('[EMAIL_ADDRESS]');
      return (await installation.events(task.id))[0].data.turn.route.queue;
    };
    const policies = [undefined, { never: ['foo'] }, { always: ['foo'] }, { never: terms('n', 0) }];
    expect(await Promise.all(policies.map(queueUnder))).toEqual(['text', 'text', 'long-text', 'long-text']);
  });
});

describe('a gateway that is short of room', () => {
  let gateway, busy, calm;
  beforeAll(async () => {
    gateway = await installation.start(['gateway'], { ...settings, MAX_HELD_BYTES: 1_800_000 });
    [busy, calm] = [(await newOrganization(gateway.client)).client, (await newOrganization(gateway.client)).client];
  });

  /** A call whose body is sent, and whose answer is read, only as the test says. */
  function begin({ key }, method, params, chunked = false) {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    const headers = { 'x-api-key': key, 'content-type': 'application/json' };
    if (!chunked) headers['content-length'] = body.length;
    const call = request(`${gateway.url}/a2a`, { method: 'POST', headers, agent: false }).on('error', () => undefined);
    const response = once(call, 'response').then(([answer]) => answer);
    response.catch(() => undefined);
    call.write(body.slice(0, -1));
    return { call, response, finish: () => (call.end(body.at(-1)), response) };
  }

  it("makes one organization's large calls wait and then refuses them, and serves all else meanwhile", async () => {
    const large = () => sendParams([BULK, BULK]);
    // More than the sockets' buffers take.
    const { id } = await busy.send(times(30, () => BULK));
    const [uploading, reading] = [begin(busy, 'message/send', large()), begin(busy, 'tasks/get', { id })];
    await reading.finish();
    const refused = [
      begin(busy, 'message/send', large()),
      begin(busy, 'message/send', large(), true),
      begin(busy, 'tasks/get', { id }),
    ].map(({ finish }) => finish());

    expect((await busy.send('/redact a')).status.state).toBe('completed');
    expect((await calm.get((await calm.send(BULK)).id)).history).toHaveLength(2);
    for (const response of await Promise.all(refused)) {
      expect([response.statusCode, response.headers['retry-after']]).toEqual([429, '1']);
      expect((await json(response)).error.message).toContain('busy with large tasks');
    }

    const waiting = [begin(busy, 'message/send', large(), true), begin(busy, 'tasks/get', { id, historyLength: 2 })];
    const answers = waiting.map(({ finish }) => finish().then(json));
    for (const { call } of [uploading, reading]) call.destroy();
    expect((await Promise.all(answers)).map(({ result }) => result.status.state)).toEqual(
      times(2, () => 'input-required'),
    );
  });

  it('holds no room for a send that only waits', async () => {
    const waiting = times(3, () => busy.send(['/hang', BULK, BULK], WAIT));
    const open = await until(async () => {
      const { tasks } = await busy.call('ListTasks', { status: 'TASK_STATE_WORKING' }, V1);
      return tasks.length === 3 && tasks;
    });
    await Promise.all(open.map(({ id }) => busy.cancel(id)));
    expect((await Promise.all(waiting)).map(({ status }) => status.state)).toEqual(times(3, () => 'canceled'));
  });

  it('refuses a body of unknown length that passes the limit', async () => {
    const response = await begin(
      busy,
      'message/send',
      sendParams(
        times(35, () => BULK),
        NO_WAIT,
      ),
      true,
    ).finish();
    expect([response.statusCode, (await json(response)).error.message]).toEqual([
      413,
      expect.stringContaining('larger than'),
    ]);
  });
});

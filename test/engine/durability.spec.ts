import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { firstText, NO_WAIT, sendParams } from '../support/client';
import { Installation } from '../support/installation';
import { startReceiver } from '../support/receiver';
import { inParallel, times, until } from '../support/until';

const SETTINGS = { LEASE_SECONDS: 1.5, SKILLS: 'test/support/skills.mjs', EGRESS_ALLOW: '127.0.0.1' };
const textsOf = (task) => task.artifacts.map(({ parts }) => parts[0].text);

describe('with apps that come and go', () => {
  let installation, client;
  const started = [];
  const start = async (...args) => started[started.push(await installation.start(...args)) - 1];
  const typesOf = async (id) => (await installation.events(id)).map(({ type }) => type);

  beforeAll(async () => {
    installation = await Installation.withServers(SETTINGS);
    ({ client } = await installation.start(['gateway'], { MAX_WAIT_SECONDS: 0.3 }));
    await installation.start(['retention-worker']);
  });
  afterEach(() => Promise.all(started.splice(0).map((app) => app.kill())));
  afterAll(() => installation.remove());

  it('accepts and shows tasks while no worker runs, and finishes them later at no cost in attempts', async () => {
    const task = await client.send('/redact ana@example.com', {
      metadata: { blotter: { policy: { action: 'label' } } },
    });
    expect(task.status.state).toBe('submitted');
    await client.send('bo@example.org', { taskId: task.id, ...NO_WAIT });
    expect((await client.get(task.id)).history).toHaveLength(2);
    await installation.wipeRedis();
    await until(() => installation.redis(async (redis) => (await redis.keys(`*${task.id}*`)).length > 0));

    await start(['pii-worker']);
    expect(textsOf(await client.settled(task.id))).toEqual(['[EMAIL_ADDRESS]', '[EMAIL_ADDRESS]']);
    expect(await typesOf(task.id)).not.toContain('attempt.expired');
  });

  it("serves another organization ahead of one's backlog", async () => {
    const other = client.as((await installation.json('org', 'create', 'Other')).apiKey);
    const backlog = await inParallel(40, 1, () => client.send('/echo a', NO_WAIT));
    const { id } = await other.send('/echo b', NO_WAIT);
    await start(['agent-worker'], { CONCURRENCY: 1 });
    const finishedAt = async (owner, taskId) => (await owner.settled(taskId)).status.timestamp;
    expect((await finishedAt(other, id)) <= (await finishedAt(client, backlog[2].id))).toBe(true);
    await client.settled(backlog.at(-1).id);
  });

  it('lets a webhook worker that was held up post nothing after another has told the end', async () => {
    const hook = await startReceiver();
    await start(['pii-worker']);
    const pushed = { configuration: { blocking: false, pushNotificationConfig: { url: hook.url } } };
    await client.settled((await client.send('/redact a', pushed)).id);

    // The worker takes the lease, and is then caught in its look at whether the sender has access.
    const lock = new pg.Client(installation.databaseUrl);
    await lock.connect();
    await lock.query('BEGIN; LOCK oauth_clients');
    const late = await start(['webhook-worker']);
    const caught = `SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'SELECT "isUser"%'`;
    await until(async () => (await installation.sql(caught)).length > 0);
    late.signal('SIGSTOP');
    await lock.end();

    await start(['webhook-worker']);
    const statesTold = () => hook.received.map(({ body }) => body.status.state);
    await until(() => statesTold().includes('completed'));
    await late.stop();
    hook.close();
    expect(statesTold()).toEqual(['submitted', 'working', 'working', 'completed']);
  });

  it('fences a frozen worker, so that its task has one result', async () => {
    const frozen = await start(['agent-worker']);
    const { id } = await client.send('/slow 1000 once', NO_WAIT);
    await until(async () => (await client.get(id)).artifacts.length > 0);
    frozen.signal('SIGSTOP');
    await start(['agent-worker']);
    expect(textsOf(await client.settled(id))).toEqual(['1000 once']);
    const history = await typesOf(id);
    expect(history).toContain('attempt.expired');

    frozen.signal('SIGCONT');
    expect(await frozen.stop()).toBe(0);
    expect(await typesOf(id)).toEqual(history);
  });

  it('keeps the lease of work that outlasts it', async () => {
    await start(['agent-worker']);
    const { id } = await client.send('/slow 4000', NO_WAIT);
    await client.settled(id);
    expect(await typesOf(id)).not.toContain('attempt.expired');
  });

  it('finishes short work in a drain, and hands back the rest', async () => {
    const worker = await start(['agent-worker'], { DRAIN_SECONDS: 2 });
    const [short, long] = await Promise.all(['/slow 800', '/hang'].map((text) => client.send(text, NO_WAIT)));
    await Promise.all([short, long].map(({ id }) => client.settled(id, ['working', 'completed'])));
    expect(await worker.stop()).toBe(0);
    expect((await typesOf(short.id)).at(-1)).toBe('task.completed');
    expect((await typesOf(long.id)).at(-1)).toBe('attempt.released');
    await client.cancel(long.id);
  });

  it('restarts a worker that dies, and fails the task that keeps killing it but not its neighbour', async () => {
    await start(['agent-worker']);
    const bystander = await client.send('/slow 700', NO_WAIT);
    const { id } = await client.send('/poison', NO_WAIT);
    const { status } = await client.settled(id);
    expect([status.state, status.message.parts[0].text]).toEqual(['failed', expect.stringContaining('5 times')]);
    expect((await client.settled(bystander.id)).status.state).toBe('completed');
    expect(firstText(await client.settled((await client.send('/echo alive', NO_WAIT)).id))).toBe('alive');
  });
});

it('loses and doubles nothing when every process is killed under load', async () => {
  const installation = new Installation(SETTINGS);
  try {
    const first = await installation.start();
    const acknowledged = new Map();
    let sent = 0;
    const send = async (taskId?) => {
      const text = `note ${'x'.repeat(sent % 7)} ${(sent++).toString(2).replace(/0/g, 'a ').replace(/1/g, 'of ')}`;
      const { result } = await first.client.rpc('message/send', sendParams(`/redact ${text}`, { taskId, ...NO_WAIT }));
      if (result) acknowledged.set(result.id, [...(acknowledged.get(result.id) ?? []), text]);
      return result?.id;
    };
    const load = Promise.allSettled(
      times(32, async () => {
        for (;;) await send(await send());
      }),
    );
    await until(() => acknowledged.size > 600);
    // The workers stop mid-stride first, so that some acknowledged tasks are sure to be unfinished.
    process.kill(first.apps.find(({ name }) => name !== 'gateway').pid, 'SIGSTOP');
    const beforeStop = acknowledged.size;
    await until(() => acknowledged.size > beforeStop + 100);

    const redisPid = Number(/process_id:(\d+)/.exec(await installation.redis((redis) => redis.info()))[1]);
    const backends = (await installation.sql('SELECT pid FROM pg_stat_activity')).map(({ pid }) => pid);
    first.signal('SIGSTOP');
    const unfinished = await installation.sql(`SELECT FROM stream_heads WHERE state IN ('submitted', 'working')`);
    for (const pid of [installation.postgresPid, redisPid, ...backends]) killIfAlive(pid);
    await first.kill();
    await load;
    expect(unfinished.length).toBeGreaterThan(0);

    const { client } = await installation.start();
    const entries = [...acknowledged];
    await inParallel(entries.length, 16, async (index) => {
      const [id, texts] = entries[index];
      const task = await client.settled(id);
      // A message that was committed as the gateway died is in the history, though nobody was told.
      const received = task.history.map(({ parts }) => parts[0].text.slice('/redact '.length));
      expect(received.slice(0, texts.length)).toEqual(texts);
      expect([task.status.state, task.artifacts.length]).toEqual(['completed', received.length]);
    });
  } finally {
    await installation.remove();
  }
});

function killIfAlive(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // A backend ends by itself once it misses its parent.
  }
}

it('answers with a retryable error while the database is down, and recovers by itself', async () => {
  const installation = await Installation.withServers(SETTINGS);
  try {
    const [holder] = installation.processes;
    const { client } = await installation.start(['gateway', 'pii-worker', 'retention-worker']);
    const { id } = await client.send('/redact a');
    await holder.stop('SIGTERM');

    // At first the credential is still cached, and then it is not.
    for (const pause of [0, 600]) {
      await sleep(pause);
      for (const body of [
        { method: 'message/send', params: sendParams('/redact b') },
        { method: 'tasks/get', params: { id } },
      ]) {
        const reply = await client.http('/a2a', { body: { jsonrpc: '2.0', id: 1, ...body } });
        expect([reply.status, reply.headers.get('retry-after'), reply.body.error.message]).toEqual([
          503,
          '1',
          expect.stringContaining('database is unavailable'),
        ]);
      }
    }
    expect([(await client.http('/readyz')).status, (await client.http('/healthz')).status]).toEqual([503, 200]);

    await installation.holdServers();
    expect((await client.send('/redact c')).status.state).toBe('completed');
  } finally {
    await installation.remove();
  }
});

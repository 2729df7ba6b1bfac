import { existsSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { collect, NO_WAIT, sendParams } from '../support/client';
import { Installation } from '../support/installation';
import { times, until } from '../support/until';

let installation, one, two;
beforeAll(async () => {
  installation = await Installation.withServers({ SKILLS: 'test/support/skills.mjs' });
  ({ client: one } = await installation.start(['gateway', 'agent-worker', 'pii-worker', 'retention-worker']));
  ({ client: two } = await installation.start(['gateway']));
});
afterAll(() => installation.remove());

const chunksOf = (events) =>
  events.flatMap(({ result }) =>
    (result?.artifacts ?? [result?.artifact ?? []])
      .flat()
      .flatMap(({ parts }) => parts.map((part) => part.text.trim())),
  );

it.concurrent('keeps an idle stream alive', async () => {
  const stream = two.stream('tasks/resubscribe', { id: (await one.send('hello')).id });
  await stream.next();
  expect((await stream.next()).value).toEqual({ comment: ': keep-alive' });
  await stream.return();
});

it.concurrent('shows a task to every subscriber on another gateway', async () => {
  const { id } = await one.send('/count 30 20', NO_WAIT);
  for (const events of await Promise.all(times(3, () => collect(two.stream('tasks/resubscribe', { id }))))) {
    expect(chunksOf(events)).toEqual(times(30, String));
    expect(events.at(-1).result).toMatchObject({ final: true, status: { state: 'completed' } });
  }
});

it.concurrent('resumes with no gap or repeat after its gateway is killed', async () => {
  const doomed = await installation.start(['gateway']);
  const before = [];
  await expect(async () => {
    for await (const event of doomed.client.stream('message/stream', sendParams('/count 100 20')))
      if (before.push(event) === 10) await doomed.kill();
  }).rejects.toThrow('terminated');

  const { id } = before[0].result;
  const resume = (events) => collect(two.stream('tasks/resubscribe', { id }, { 'last-event-id': events.at(-1).id }));
  const after = await resume(before);
  expect(chunksOf([...before, ...after])).toEqual(times(100, String));
  expect(await resume(before)).toEqual(after);
  expect(await resume(after)).toEqual([]);
  expect((await resume([{ id: '9999' }]))[0].error.message).toContain('Last-Event-ID');
});

it.concurrent.each([
  ['its own', () => one],
  ['another', () => two],
])('stops a running skill at a cancel on %s gateway, and takes no artifact after', async (name, gateway) => {
  const note = join(installation.folder, name);
  const { id } = await one.send(`/hang ${note}`, NO_WAIT);
  await until(async () => (await one.get(id)).status.message);
  await gateway().cancel(id);
  await until(() => existsSync(note) && readFileSync(note, 'utf8').includes('\n'));
  expect(readFileSync(note, 'utf8')).toContain('refused');
  expect((await installation.events(id)).at(-1).type).toBe('task.canceled');
});

it('does not read ahead of a slow reader, and loses nothing', async () => {
  const chunks = 600;
  const body = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'message/stream',
    params: sendParams(`/count ${chunks} 0 100000`, { contextId: 'slow' }),
  });
  const response = await new Promise((resolve) =>
    request(`${two.url}/a2a`, { method: 'POST', headers: { 'x-api-key': two.key } }, resolve).end(body),
  );
  const latest = async () => (await installation.sql('SELECT id, state FROM stream_heads ORDER BY id DESC LIMIT 1'))[0];
  await until(async () => (await latest()).state === 'completed');

  // Whatever the gateway has not read by now is erased, and so never arrives.
  await two.http(`/api/tasks/${(await latest()).id}`, { method: 'DELETE' });
  const received = await text(response);
  const numbers = [...received.matchAll(/"text":"(\d+)/g)].map(([, number]) => number);
  expect(numbers).toEqual(times(numbers.length, String));
  expect(numbers.length).toBeLessThan(chunks / 2);
  expect(received.slice(-500)).toContain('Task not found');
});

it('wakes a waiting call by polling when no wake-up comes', async () => {
  const deaf = await installation.start(['gateway'], {
    DATABASE_URL: installation.databaseUrl,
    REDIS_URL: `redis://localhost?path=${installation.folder}/none`,
    MASTER_KEY: readFileSync(join(installation.dataDir, 'master.key'), 'utf8'),
  });
  expect((await deaf.client.send('/redact a')).status.state).toBe('completed');
});

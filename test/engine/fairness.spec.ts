// One organization fills a queue with work that outlasts the test, and another's task is done meanwhile.
import { newOrganization, SKILLS } from '../access/support';
import { inlineFile, NO_WAIT, WAIT } from '../support/client';
import { startFileServer } from '../support/file-server';
import { Installation } from '../support/installation';
import { startReceiver } from '../support/receiver';
import { inParallel, times, until } from '../support/until';

const CONCURRENCY = 2;
const installation = new Installation({ SKILLS, CONCURRENCY, EGRESS_ALLOW: '127.0.0.1' });
let busy, calm, third, files;
beforeAll(async () => {
  files = await startFileServer(installation.folder);
  ({ client: busy } = await installation.start([], { NODE_EXTRA_CA_CERTS: files.certificate }));
  [calm, third] = [(await newOrganization(busy)).client, (await newOrganization(busy)).client];
});
afterAll(() => {
  files.close();
  return installation.remove();
});

const PROSE = 'Please ask John Smith of Acme in Boston to call Mary Jones about the late delivery. '.repeat(5800);
const statesOf = (client, tasks) => Promise.all(tasks.map(async ({ id }) => (await client.get(id, 0)).status.state));

async function flood(client, count, parts) {
  const tasks = await inParallel(count, 1, () => client.send(parts, NO_WAIT));
  await client.settled(tasks[0].id, ['working']);
  return tasks;
}
const cancel = (client, tasks) => Promise.all(tasks.toReversed().map(({ id }) => client.cancel(id)));

it.each([
  ['agent', () => '/hang', '/echo a'],
  ['attachments', () => files.serve('/never.txt', () => undefined), inlineFile('a.txt', 'a')],
  ['files', () => times(12, (index) => inlineFile(`${index}.txt`, PROSE)), inlineFile('a.txt', 'a')],
  ['long-text', () => ['/redact', ...times(12, () => PROSE)], `/redact ${'a '.repeat(6000)}`],
])('shares the %s queue', async (_queue, long, short) => {
  const tasks = await flood(busy, CONCURRENCY + 2, long());
  expect((await calm.send(short, WAIT)).status.state).toBe('completed');
  expect(await statesOf(busy, tasks)).not.toContain('completed');
  await cancel(busy, tasks);
});

it('keeps a slot free when two flood, and serves a long run of tasks past a backlog', async () => {
  const floods = [await flood(busy, 40, '/hang'), await flood(third, 5, '/hang')];
  const served = await inParallel(30, 30, () => calm.send('/echo a', WAIT));
  expect(new Set(served.map(({ status }) => status.state))).toEqual(new Set(['completed']));
  const working = async (client, tasks) => (await statesOf(client, tasks)).filter((state) => state === 'working');
  expect([(await working(busy, floods[0])).length, (await working(third, floods[1])).length]).toEqual([CONCURRENCY, 1]);
  await Promise.all([cancel(busy, floods[0]), cancel(third, floods[1])]);
});

it('shares the webhooks queue', async () => {
  const [dead, alive] = [await startReceiver('hang'), await startReceiver()];
  const pushTo = ({ url }) => ({ configuration: { pushNotificationConfig: { url } } });
  await inParallel(20, 1, () => busy.send('hello', pushTo(dead)));
  await until(() => dead.refused >= CONCURRENCY);
  await calm.send('hello', pushTo(alive));
  await until(() => alive.received.length > 0);
  // No post of the flood has timed out and given up its slot.
  expect(installation.logs).not.toContain('A webhook was not delivered');
  for (const hook of [dead, alive]) hook.close();
});

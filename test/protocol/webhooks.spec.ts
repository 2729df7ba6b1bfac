import { NO_WAIT, sendParams } from '../support/client';
import { Installation } from '../support/installation';
import { startReceiver } from '../support/receiver';
import { inParallel, until } from '../support/until';

const installation = new Installation({
  SKILLS: 'test/support/skills.mjs',
  EGRESS_ALLOW: '127.0.0.1',
  LEASE_SECONDS: 2,
  WEBHOOK_RETRY_HOURS: 10 / 3600,
});
const receivers = [];
const receiver = async (mode?) => receivers[receivers.push(await startReceiver(mode)) - 1];
let client;
beforeAll(async () => ({ client } = await installation.start()));
afterAll(() => {
  for (const each of receivers) each.close();
  return installation.remove();
});

const OWED = 'SELECT FROM webhook_cursors WHERE task_id = ANY ($1) AND due_at IS NOT NULL';
const pushTo = ({ url }, more?) => ({ configuration: { blocking: true, pushNotificationConfig: { url, ...more } } });
const statesAt = ({ received }) => received.map(({ body }) => body.status.state);
const finished = (hook) => until(() => statesAt(hook).includes('completed'));

it('posts the whole task in 0.3, with the credentials that were set, and no raw value', async () => {
  const hook = await receiver();
  const secrets = { token: 'secret', authentication: { schemes: ['Bearer'], credentials: 'abc' } };
  await client.send('/detect ana@example.com', {
    ...pushTo(hook, secrets),
    metadata: { blotter: { title: 'For Ana' } },
  });
  await finished(hook);
  expect(hook.received.map(({ body }) => [body.status.state, body.artifacts.length])).toEqual([
    ['submitted', 0],
    ['working', 0],
    ['working', 1],
    ['completed', 1],
  ]);
  expect(hook.received[0].headers).toMatchObject({ authorization: 'Bearer abc', 'x-a2a-notification-token': 'secret' });
  expect(hook.received.at(-1).body.artifacts[0].parts[0].data.entities[0].type).toBe('EMAIL_ADDRESS');
  expect(JSON.stringify(hook.received)).not.toMatch(/ana@|For Ana/);
});

it('posts updates in 1.0, from when the webhook was added until it is deleted', async () => {
  const [kept, dropped] = [await receiver(), await receiver()];
  const { id: taskId } = await client.send('hello');
  const call = (method, params) => client.call(method, { taskId, ...params }, { 'a2a-version': '1.0' });
  await call('CreateTaskPushNotificationConfig', { url: kept.url });
  await call('CreateTaskPushNotificationConfig', { url: dropped.url, id: 'dropped' });
  await call('DeleteTaskPushNotificationConfig', { id: 'dropped' });
  await client.send('redact', { taskId });
  await until(() => kept.received.length === 3);
  expect(kept.received.map(({ body }) => body.statusUpdate?.status.state ?? Object.keys(body)[0])).toEqual([
    'TASK_STATE_WORKING',
    'artifactUpdate',
    'TASK_STATE_COMPLETED',
  ]);
  expect(kept.received[0].headers['content-type']).toBe('application/a2a+json');
  expect(dropped.received).toEqual([]);
});

it('gives a receiver that was down every state in order, across a wipe of Redis', async () => {
  const hook = await receiver(503);
  const { id } = await client.send('/interview Hello', pushTo(hook));
  await client.send('Ana', { taskId: id });
  await until(() => hook.refused >= 2);
  await installation.wipeRedis();
  hook.mode = 200;
  await finished(hook);
  expect(statesAt(hook)).toEqual(['submitted', 'working', 'input-required', 'working', 'working', 'completed']);
});

it('serves one receiver while another hangs on many tasks', async () => {
  const [dead, alive] = [await receiver('hang'), await receiver()];
  await inParallel(120, 20, () => client.send('/redact a', pushTo(dead)));
  await until(() => dead.refused >= 50);
  await client.send('/redact a', pushTo(alive));
  await finished(alive);
  // None of the hanging deliveries has timed out and been followed by another.
  expect(dead.refused).toBe(50);
  dead.close();
});

it('gives each of many tasks at once every update, once and in order, on each of its webhooks', async () => {
  const [first, second] = [await receiver(), await receiver()];
  const ids = await inParallel(150, 50, async () => {
    const { id: taskId } = await client.send('hello', pushTo(first));
    await client.call('tasks/pushNotificationConfig/set', { taskId, pushNotificationConfig: { url: second.url } });
    return (await client.send('redact', { taskId })).id;
  });
  await until(async () => (await installation.sql(OWED, [ids])).length === 0);
  const statesOf = (id, { received }) => statesAt({ received: received.filter(({ body }) => body.id === id) });
  const afterAnswer = ['working', 'working', 'completed'];
  expect(ids.map((id) => [statesOf(id, first), statesOf(id, second)])).toEqual(
    ids.map(() => [['submitted', 'input-required', ...afterAnswer], afterAnswer]),
  );
  expect(installation.logs).not.toMatch('A step broke off');
});

it('follows no redirect, and gives up after a bounded time', async () => {
  const [target, redirecting] = [await receiver(), await receiver(307)];
  redirecting.redirectTo = target.url;
  const { id } = await client.send('/redact a', pushTo(redirecting, { token: 'secret' }));
  await until(
    async () =>
      (await installation.sql('SELECT due_at FROM webhook_cursors WHERE task_id = $1', [id]))[0].due_at === null,
    50_000,
  );
  expect(redirecting.refused).toBeGreaterThan(3);
  expect(target.received).toEqual([]);
});

it.each([
  [{ url: 'https://127.0.0.2/hook' }, 'BLOTTER_EGRESS_ALLOW'],
  [{ url: 'ftp://127.0.0.1/hook' }, 'https://'],
  [{ url: 'http://127.0.0.1/hook', token: 'a\r\nInjected: 1' }, 'token must be printable ASCII'],
])('refuses the config %j', async (pushNotificationConfig, cause) => {
  const { error } = await client.rpc(
    'message/send',
    sendParams('hello', { configuration: { ...NO_WAIT.configuration, pushNotificationConfig } }),
  );
  expect(error).toMatchObject({ code: -32602, message: expect.stringContaining(cause) });
});

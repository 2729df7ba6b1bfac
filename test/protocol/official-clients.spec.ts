import { Role, SendMessageRequest, TaskState, verifyAgentCardSignature } from '@a2a-js/sdk';
import { ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from '@a2a-js/sdk/client';
import { GrpcTransportFactory } from '@a2a-js/sdk/client/grpc';
import * as legacy from 'a2a-sdk-v03/client';
import { createPublicKey, randomUUID } from 'node:crypto';
import { collect, sendParams } from '../support/client';
import { API_KEY, freePort, Installation } from '../support/installation';
import { times } from '../support/until';

const installation = new Installation({ SKILLS: 'test/support/skills.mjs', EGRESS_ALLOW: '127.0.0.1' });
const auth = { serviceParameters: { Authorization: `Bearer ${API_KEY}` } };
let url, hookUrl;
beforeAll(async () => {
  ({ url } = await installation.start([], { GRPC_PORT: await freePort(), MAX_HELD_BYTES: 1_500_000 }));
  hookUrl = `http://127.0.0.1:${await freePort()}/`;
});
afterAll(() => installation.remove());

describe.each([
  ['JSONRPC', JsonRpcTransportFactory],
  ['HTTP+JSON', RestTransportFactory],
  ['GRPC', GrpcTransportFactory],
])('the 1.x client on %s', (_binding, Transport) => {
  let client;
  beforeAll(async () => (client = await new ClientFactory({ transports: [new Transport()] }).createFromUrl(url)));

  const request = (parts, { configuration, ...message } = {}) =>
    SendMessageRequest.fromJSON({
      message: {
        messageId: randomUUID(),
        role: 'ROLE_USER',
        parts: [parts].flat().map((part) => (typeof part === 'string' ? { text: part } : part)),
        ...message,
      },
      configuration,
    });
  const send = (...args) => client.sendMessage(request(...args), auth);

  it('sends, gets and cancels', async () => {
    const task = await send(['/redact Mail ana@example.com', { data: [1, null, { to: 'ana@example.com' }] }]);
    expect(task.status.state).toBe(TaskState.TASK_STATE_COMPLETED);
    const [sentence, list] = task.artifacts.map(({ parts }) => parts[0].content.value);
    expect(list).toEqual([1, null, { to: sentence.slice('Mail '.length) }]);
    expect((await client.getTask({ id: task.id }, auth)).history[0].role).toBe(Role.ROLE_USER);

    const { id } = await send('/hang', { configuration: { returnImmediately: true } });
    expect((await client.cancelTask({ id }, auth)).status.state).toBe(TaskState.TASK_STATE_CANCELED);
  });

  it('sends and gets many large messages at once, of which a few have room at a time', async () => {
    const large = 'x'.repeat(400_000);
    const exchange = async () => {
      const { id } = await send(large);
      return (await client.getTask({ id }, auth)).history[0].parts[0].content.value === large;
    };
    expect(await Promise.all(times(10, exchange))).toEqual(times(10, () => true));
  });

  it('gets each error as its own kind', async () => {
    const { id } = await send('/redact a');
    await expect(client.getTask({ id: 'none' }, auth)).rejects.toMatchObject({ name: 'TaskNotFoundError' });
    await expect(client.cancelTask({ id }, auth)).rejects.toMatchObject({ name: 'TaskNotCancelableError' });
    await expect(send('more', { taskId: id })).rejects.toMatchObject({ name: 'UnsupportedOperationError' });
    await expect(client.getTask({ id })).rejects.toThrow('Unauthorized');
  });

  it('streams and subscribes', async () => {
    const cases = async (stream) => (await collect(stream)).map(({ payload }) => payload.$case);
    expect(await cases(client.sendMessageStream(request('/count 2 1'), auth))).toEqual([
      'task',
      'statusUpdate',
      'artifactUpdate',
      'artifactUpdate',
      'statusUpdate',
    ]);

    const { id } = await send('hello');
    const subscription = client.resubscribeTask({ id }, auth);
    expect((await subscription.next()).value.payload.$case).toBe('task');
    await send('detect', { taskId: id });
    expect(await cases(subscription)).toEqual(['statusUpdate', 'artifactUpdate', 'statusUpdate']);
  });

  it('sends a file inline, and gets a link back', async () => {
    const task = await send(['/shout', { raw: btoa('quiet'), filename: 'a.txt' }]);
    expect(await (await fetch(task.artifacts[0].parts[0].content.value)).text()).toBe('QUIET');
  });

  it('lists by page', async () => {
    const contextId = randomUUID();
    const ids = [];
    for (const text of ['/redact a', 'hello', '/redact b']) ids.unshift((await send(text, { contextId })).id);
    const list = (more) => client.listTasks({ tenant: '', contextId, status: 0, pageToken: '', ...more }, auth);
    const first = await list({ pageSize: 2 });
    const second = await list({ pageSize: 2, pageToken: first.nextPageToken, includeArtifacts: true });
    expect([...first.tasks, ...second.tasks].map(({ id }) => id)).toEqual(ids);
    expect([
      first.totalSize,
      first.tasks[0].artifacts.length,
      second.tasks[0].artifacts.length,
      second.nextPageToken,
    ]).toEqual([3, 0, 1, '']);
    expect((await list({ status: TaskState.TASK_STATE_INPUT_REQUIRED })).tasks.map(({ id }) => id)).toEqual([ids[1]]);
    expect((await list({ statusTimestampAfter: first.tasks[0].status.timestamp })).tasks.map(({ id }) => id)).toEqual([
      ids[0],
    ]);
  });

  it('manages push notification configs', async () => {
    const { id: taskId } = await send('hello');
    const config = {
      tenant: '',
      taskId,
      id: 'mine',
      url: hookUrl,
      token: 't',
      authentication: { scheme: 'Bearer', credentials: 'c' },
    };
    const ref = { tenant: '', taskId, id: 'mine' };
    expect(await client.createTaskPushNotificationConfig(config, auth)).toEqual(config);
    expect(await client.getTaskPushNotificationConfig(ref, auth)).toEqual(config);
    expect((await client.listTaskPushNotificationConfig({ ...ref, pageSize: 0, pageToken: '' }, auth)).configs).toEqual(
      [config],
    );
    await client.deleteTaskPushNotificationConfig(ref, auth);
    await client.deleteTaskPushNotificationConfig(ref, auth);
    await expect(client.getTaskPushNotificationConfig(ref, auth)).rejects.toMatchObject({ name: 'TaskNotFoundError' });
  });

  it('gets an extended card whose signature holds', async () => {
    const verify = verifyAgentCardSignature(async (kid, jku) => {
      const { keys } = await (await fetch(jku)).json();
      return createPublicKey({ key: keys.find((key) => key.kid === kid), format: 'jwk' });
    });
    const card = await client.getAgentCard(auth);
    expect(card.skills.map(({ id }) => id)).toEqual(expect.arrayContaining(['pii-redact', 'echo']));
    // The SDK reports each signature that does not match on its way to one that does.
    jest.spyOn(console, 'debug').mockImplementation();
    await expect(verify(card)).resolves.toBeUndefined();
    await expect(verify({ ...card, name: 'Other' })).rejects.toThrow('No valid signatures');
    const published = await fetch(`${url}/.well-known/agent-card.json`, { headers: { 'a2a-version': '1.0' } });
    await expect(verify(await published.json())).resolves.toBeUndefined();
  });
});

describe('the 0.3 client', () => {
  let client;
  beforeAll(async () => (client = await new legacy.ClientFactory().createFromUrl(url)));

  it('sends, gets and cancels', async () => {
    const task = await client.sendMessage(sendParams('/redact Mail ana@example.com'), auth);
    expect(task.artifacts[0].parts[0].text).toMatch(/^Mail \[EMAIL_ADDRESS_/);
    expect((await client.getTask({ id: task.id }, auth)).history).toHaveLength(1);
    const { id } = await client.sendMessage(sendParams('/hang', { configuration: { blocking: false } }), auth);
    expect((await client.cancelTask({ id }, auth)).status.state).toBe('canceled');
    await expect(client.getTask({ id: 'none' }, auth)).rejects.toBeInstanceOf(legacy.TaskNotFoundError);
  });

  it('streams, and resubscribes to a finished task', async () => {
    const items = await collect(client.sendMessageStream(sendParams('/redact a'), auth));
    expect(items.map(({ kind, final }) => [kind, final])).toEqual([
      ['task', undefined],
      ['status-update', false],
      ['artifact-update', undefined],
      ['status-update', true],
    ]);
    expect((await collect(client.resubscribeTask({ id: items[0].id }, auth))).at(-1)).toEqual(items.at(-1));
  });

  it('manages push notification configs', async () => {
    const { id } = await client.sendMessage(sendParams('hello'), auth);
    const config = await client.setTaskPushNotificationConfig(
      { taskId: id, pushNotificationConfig: { url: hookUrl } },
      auth,
    );
    expect(await client.getTaskPushNotificationConfig({ id }, auth)).toEqual(config);
    await client.deleteTaskPushNotificationConfig(
      { id, pushNotificationConfigId: config.pushNotificationConfig.id },
      auth,
    );
    expect(await client.listTaskPushNotificationConfig({ id }, auth)).toEqual([]);
  });

  it('gets the extended card', async () => {
    expect((await client.getAgentCard(auth)).protocolVersion).toBe('0.3.0');
  });
});

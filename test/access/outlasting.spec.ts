// What a principal sets going ends with its access.
import { setTimeout as sleep } from 'node:timers/promises';
import { CACHE_MS } from '../../libs/identity/src/caller';
import { startStockAgent } from '../agents/stock-agent';
import { inlineFile, NO_WAIT, sendParams, WAIT } from '../support/client';
import { Installation } from '../support/installation';
import { startReceiver } from '../support/receiver';
import { until } from '../support/until';
import { api, bearer, CLIENTS, newKey, newOAuthClient, newOrganization, newUser, signIn, userToken } from './support';

const installation = new Installation({ EGRESS_ALLOW: '127.0.0.1', LEASE_SECONDS: 2 });
let operator, agent, hook;
beforeAll(async () => {
  ({ client: operator } = await installation.start());
  [agent, hook] = [await startStockAgent(), await startReceiver(503)];
});
afterAll(() => {
  agent.close();
  hook.close();
  return installation.remove();
});

const disable = ({ organizationId }) => installation.json('org', 'disable', '--org', organizationId);

// Each gives a sender, and the act that ends its access.
const CASES = {
  async 'its key is revoked'({ client }) {
    const sender = await newKey(client);
    return [sender, () => api(client, 'DELETE', `/api/keys/${sender.id}`)];
  },
  async 'its OAuth client is revoked'({ client }) {
    const [app, user] = [await newOAuthClient(client), await newUser(client)];
    const sender = bearer(client.url, await userToken(client.url, app, user));
    return [sender, () => api(client, 'DELETE', `${CLIENTS}/${app.clientId}`)];
  },
  'its organization is disabled': async (organization) => [organization.client, () => disable(organization)],
};

it.each(Object.keys(CASES))('ends links, webhooks and delegations when %s', async (name) => {
  const organization = await newOrganization(operator);
  const delegate = { url: agent.url };
  await api(organization.client, 'PATCH', `/api/environments/${organization.environmentId}`, { delegate });
  const [sender, endAccess] = await CASES[name](organization);

  const link = (await sender.send(inlineFile('a.txt', 'a'), WAIT)).artifacts[0].parts[0].file.uri;
  [hook.mode, hook.refused, agent.requests.length] = [503, 0, 0];
  const notified = await sender.send('/redact a', { configuration: { pushNotificationConfig: { url: hook.url } } });
  const delegated = await sender.send('/delegate wait', NO_WAIT);
  const paused = await sender.send('/delegate ask me', WAIT);
  const own = await sender.send('hello');
  const sent = (method) => agent.requests.some(({ body }) => body?.method === method);
  await until(() => hook.refused > 0 && sent('GetTask'));
  expect((await fetch(link)).status).toBe(200);

  await endAccess();
  hook.mode = 200;
  expect((await fetch(link)).status).toBe(403);
  const owed = 'SELECT FROM webhook_cursors WHERE task_id = $1 AND due_at IS NOT NULL';
  await until(async () => (await installation.sql(owed, [notified.id])).length === 0);
  expect(hook.received).toEqual([]);
  await until(() => agent.requests.filter(({ body }) => body?.method === 'CancelTask').length === 2);
  for (const { id } of [delegated, paused])
    expect(await installation.events(id)).toContainEqual(
      expect.objectContaining({ type: 'task.canceled', data: { reason: 'sender-revoked' } }),
    );
  expect([paused.status.state, (await installation.events(own.id)).at(-1).type]).toEqual([
    'input-required',
    'task.input-required',
  ]);
});

it('sends nothing out for a paused delegation that is approved after its sender was revoked', async () => {
  const { client, environmentId } = await newOrganization(operator);
  const settings = { delegate: { url: agent.url }, policy: { review: true } };
  await api(client, 'PATCH', `/api/environments/${environmentId}`, settings);
  const sender = await newKey(client);
  const { id } = await sender.send('/delegate hello', WAIT);
  agent.requests.length = 0;

  await api(client, 'DELETE', `/api/keys/${sender.id}`);
  await sleep(CACHE_MS);
  // It is refused if the task has been canceled by then.
  await client.rpc('message/send', sendParams('approve', { taskId: id, ...WAIT }));
  expect((await client.get(id)).status.state).toBe('canceled');
  expect(agent.requests).toEqual([]);
});

it('leaves a user who is signed in their links while the API is switched off', async () => {
  const organization = await newOrganization(operator);
  const user = await signIn(operator.url, await newUser(organization.client));
  await disable(organization);
  expect((await fetch((await user.send(inlineFile('a.txt', 'a'), WAIT)).artifacts[0].parts[0].file.uri)).status).toBe(
    200,
  );
});

import { api, newKey } from '../access/support';
import { firstText, NO_WAIT } from '../support/client';
import { Installation } from '../support/installation';
import { times, until } from '../support/until';
import { saying, startScriptedAgent, taskIn } from './scripted-agent';

let installation, client, worker, agent, environmentId;
const DONE = taskIn('completed', 'Done');
const calls = (method) => agent.calls.filter((call) => call.method === method);
const sent = () => calls('message/send').map(({ params }) => params.message);
const status = (code, headers?) => (response) => response.writeHead(code, headers).end();
const failureOf = async (text) => (await client.send(text)).status.message.parts[0].text;

beforeAll(async () => {
  [installation, agent] = await Promise.all([
    Installation.withServers({ EGRESS_ALLOW: '127.0.0.1', LEASE_SECONDS: 3 }),
    startScriptedAgent(),
  ]);
  ({ client } = await installation.start(['gateway', 'retention-worker']));
  worker = await installation.start(['agent-worker']);
  environmentId = (await api(client, 'GET', '/api/workspaces')).workspaces[0].environments[0].id;
  const delegate = { url: `${agent.url}/team`, token: 'secret' };
  await api(client, 'PATCH', `/api/environments/${environmentId}`, { delegate, defaultSkill: 'delegate' });
});
beforeEach(() => {
  const replies = { 'message/send': [taskIn('working')], 'tasks/get': [DONE], 'tasks/cancel': [taskIn('canceled')] };
  Object.assign(agent, { calls: [], routes: {}, replies });
});
afterAll(() => {
  agent.close();
  return installation.remove();
});

it("answers in the agent's context, and waits out the answered pause although it has lost its message", async () => {
  const answered = taskIn('input-required');
  agent.replies['message/send'] = [taskIn('input-required', 'Which?'), answered];
  // Some four seconds of polls.
  agent.replies['tasks/get'] = [...times(11, () => answered), DONE];
  const { id: taskId } = await client.send('a');
  expect(firstText(await client.send('this one', { taskId }))).toBe('Done');
  expect(sent()[1]).toMatchObject({ taskId: 'their-task', contextId: 'their-context' });
});

it('passes on a second question', async () => {
  agent.replies['message/send'] = [taskIn('input-required', 'Which?'), taskIn('input-required')];
  agent.replies['tasks/get'] = [taskIn('input-required', 'When?')];
  const { id: taskId } = await client.send('a');
  expect((await client.send('this one', { taskId })).status.message.parts[0].text).toBe('When?');
  await client.cancel(taskId);
  await until(() => calls('tasks/cancel').length > 0);
});

it.each([taskIn('completed', 'Done'), { ...saying('Done'), contextId: 'their-context' }])(
  "invents no context, and reuses that of the agent's $kind for that caller's context alone",
  async (reply) => {
    agent.replies['message/send'] = [reply];
    const { contextId } = await client.send('a');
    await client.send('b', { contextId });
    await client.send('c');
    await (await newKey(client)).send('d', { contextId });
    expect(sent().map((message) => message.contextId)).toEqual([undefined, 'their-context', undefined, undefined]);
  },
);

it('pauses for a sign-in, and goes on by itself once the agent does', async () => {
  agent.replies['message/send'] = agent.replies['tasks/get'] = [taskIn('auth-required', 'Sign in')];
  const { id, status } = await client.send('a');
  expect(status).toMatchObject({ state: 'auth-required', message: { parts: [{ text: 'Sign in' }, {}] } });
  await until(() => calls('tasks/get').length > 0);
  agent.replies['tasks/get'] = [DONE];
  expect(firstText(await client.settled(id, ['completed']))).toBe('Done');
});

it.each([
  ['a 500', status(500)],
  ['a cut reply', (response) => response.writeHead(200).write('{"jsonrpc"', () => response.socket.end())],
  ['an internal error', (response, id) => response.end(JSON.stringify({ id, error: { code: -32603, message: 'a' } }))],
])('polls again after %s', async (_, fault) => {
  agent.replies['tasks/get'] = [fault, DONE];
  expect(firstText(await client.send('a'))).toBe('Done');
});

it("turns to the host's root only where there is no card", async () => {
  const CARD = '/team/.well-known/agent-card.json';
  agent.routes[CARD] = (response) => {
    delete agent.routes[CARD];
    status(500)(response);
  };
  await client.send('a');
  agent.routes[CARD] = status(403);
  expect(await failureOf('b')).toContain('its card answered with HTTP 403');
  agent.routes[CARD] = status(404);
  await client.send('c');
  expect(calls('message/send').map(({ path }) => path)).toEqual(['/team/rpc', '/rpc']);
});

it('follows a 307 within the origin, and names any other at once', async () => {
  agent.routes['/team/rpc'] = status(307, { location: '/team/rpc/' });
  expect(firstText(await client.send('a'))).toBe('Done');
  expect(agent.calls[0]).toMatchObject({ path: '/team/rpc/', authorization: 'Bearer secret' });
  agent.routes['/team/rpc'] = status(307, { location: agent.url.replace('127.0.0.1', 'localhost') });
  expect(await failureOf('b')).toContain('redirects elsewhere with HTTP 307');
});

it("lets the operator end an organization's open delegations", async () => {
  agent.replies['tasks/get'] = [taskIn('working')];
  const [open, other] = [await client.send('a', NO_WAIT), await client.send('/redact b', NO_WAIT)];
  await until(() => calls('tasks/get').length > 0);
  const [{ name }] = await installation.sql('SELECT name FROM organizations');
  expect(await installation.cli(['task', 'cancel', '--skill', 'delegate', '--org', name])).toMatchObject({
    code: 0,
    stdout: 'Canceled 1 task.\n',
  });
  await until(() => calls('tasks/cancel').length > 0);
  expect([(await client.get(open.id)).status.state, (await client.get(other.id)).status.state]).toEqual([
    'canceled',
    'submitted',
  ]);
  expect(await installation.cli(['task', 'cancel', other.id, 'typo'])).toMatchObject({
    code: 1,
    stdout: 'Canceled 1 task.\n',
    stderr: expect.stringContaining('typo: There is no such task'),
  });
});

it('gives up at the deadline, and tells the agent', async () => {
  await worker.stop();
  worker = await installation.start(['agent-worker'], { DELEGATION_HOURS: 0.0001 });
  agent.replies['tasks/get'] = [taskIn('working')];
  expect(await failureOf('a')).toContain('BLOTTER_DELEGATION_HOURS');
  expect(calls('tasks/cancel')).toHaveLength(1);
});

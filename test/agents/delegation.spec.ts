import { api, newKey } from '../access/support';
import { data, firstText, inlineFile, NO_WAIT, WAIT } from '../support/client';
import { API_KEY, Installation } from '../support/installation';
import { until } from '../support/until';
import { startStockAgent } from './stock-agent';

let installation, client, worker, agent, gradial, url;
const calls = (method) => agent.requests.filter(({ body }) => body?.method === method);
const configure = (settings) => api(client, 'PATCH', `/api/environments/${gradial.environmentId}`, settings);

beforeAll(async () => {
  [installation, agent] = await Promise.all([
    Installation.withServers({ EGRESS_ALLOW: '127.0.0.1', LEASE_SECONDS: 2 }),
    startStockAgent(),
  ]);
  ({ client, url } = await installation.start(['gateway', 'attachment-worker', 'pii-worker', 'retention-worker']));
  worker = await installation.start(['agent-worker']);
  const [{ id, environments }] = (await api(client, 'GET', '/api/workspaces')).workspaces;
  gradial = { workspaceId: id, environmentId: environments[0].id };
});
beforeEach(() => (agent.requests.length = 0));
afterAll(() => {
  agent.close();
  return installation.remove();
});

it('is refused without a downstream agent, and with a policy of the request', async () => {
  await expect(client.send('/delegate a')).rejects.toThrow('no downstream agent');
  await configure({ delegate: { url: `${agent.url}/rpc`, token: 'downstream-token' }, defaultSkill: 'delegate' });
  await expect(client.send('a', { metadata: { blotter: { policy: { action: 'keep' } } } })).rejects.toThrow(
    'refused for delegate',
  );
});

it('lets no planted value through, and gives the caller the real ones', async () => {
  const planted = (place) => `planted.${place}@example.com`;
  const parts = [
    `Review this brief for ${planted('text')}`,
    data({ to: planted('data') }),
    inlineFile(`${planted('name')}.txt`, planted('file')),
  ];
  parts[1].metadata = { note: planted('part') };
  const task = await client.send(parts, {
    ...WAIT,
    messageId: planted('id'),
    contextId: planted('context'),
    metadata: { note: planted('metadata'), blotter: { title: planted('title') } },
  });

  expect(task.artifacts[0].parts).toMatchObject([
    { text: parts[0] },
    { data: { to: planted('data') } },
    { kind: 'file' },
  ]);
  expect(agent.files).toEqual([expect.stringMatching(/^\[EMAIL_ADDRESS_/)]);
  expect(JSON.stringify(agent.requests)).not.toContain('planted');
  expect(calls('SendMessage')[0].headers.authorization).toBe('Bearer downstream-token');
  expect(firstText(await (await newKey(client)).get(task.id))).toMatch(/^Review this brief for \[EMAIL_ADDRESS_/);
});

it('restores no token that this task did not send', async () => {
  const redacted = await client.send('/redact ana@example.com');
  expect(firstText(await client.send(firstText(redacted), { contextId: redacted.contextId }))).not.toContain('ana@');
});

it("restores nothing of a colleague's in a thread that they share", async () => {
  const [owner, colleague] = [client, await newKey(client)].map((each) => each.at('/rest/a2a'));
  const redacted = await owner.send('/redact ana@example.com', { ...WAIT, metadata: { gradial } });
  const { artifacts } = await colleague.send(`/delegate ${firstText(redacted)}`, { taskId: redacted.id, ...WAIT });
  expect([artifacts.length, JSON.stringify(artifacts).includes('ana@')]).toEqual([2, false]);
  await expect(colleague.send('bo@example.org', { taskId: (await client.send('ask')).id })).rejects.toThrow(
    "Only a message's sender",
  );
});

it('relays a question, and redacts its answer', async () => {
  const handoff = client.at('/rest/a2a');
  const { id, status } = await handoff.send('ask ana@example.com', { ...WAIT, metadata: { gradial } });
  expect(status.message.parts[1].data.gradial.pendingInput.questions[0].prompt).toBe(
    'Who else, besides ana@example.com?',
  );
  expect(firstText(await handoff.send(data({ answers: { answer: 'bo@example.org' } }), { taskId: id, ...WAIT }))).toBe(
    'bo@example.org',
  );
  expect(calls('SendMessage')).toHaveLength(2);
  expect(JSON.stringify(agent.requests)).not.toMatch(/ana@|bo@/);
});

it.each(['wait', 'ask'])('passes on a cancel while the agent is told to %s', async (text) => {
  const { id } = await client.send(text, NO_WAIT);
  await until(async () => (await client.get(id)).status.message);
  await client.cancel(id);
  await until(async () => (await installation.events(id)).at(-1).type === 'cleanup.finished');
  expect(calls('CancelTask')).toHaveLength(1);
});

it('takes up the same downstream task after its worker is killed', async () => {
  const { id } = await client.send('wait for ana@example.com', NO_WAIT);
  await until(async () => (await client.get(id)).status.message?.parts[0].text === 'Thinking');
  await worker.kill();
  agent.waiting.pop()();
  worker = await installation.start(['agent-worker']);
  expect((await client.settled(id)).artifacts.map(({ parts }) => parts[0].text)).toEqual(['wait for ana@example.com']);
  expect(calls('SendMessage')).toHaveLength(1);
});

it('sends nothing when a file is refused, or before a review', async () => {
  expect((await client.send(['Look', inlineFile('a.json', '{')], WAIT)).status.state).toBe('failed');
  await configure({ policy: { review: true } });
  const { id } = await client.send('about the budget');
  expect(calls('SendMessage')).toEqual([]);
  expect(firstText(await client.send(data({ answers: { add: ['budget'] } }), { taskId: id }))).toBe('about the budget');
  expect(JSON.stringify(calls('SendMessage'))).not.toContain('budget');
});

it('sends no answer before its own review', async () => {
  await configure({ policy: { review: true } });
  const { id: taskId } = await client.send('ask around');
  await client.send('approve', { taskId });
  const { status } = await client.send('bo@example.org knows the plan', { taskId });
  expect(status.message.parts[2].data.findings).toMatchObject([{ text: 'bo@example.org' }]);
  expect(calls('SendMessage')).toHaveLength(1);
  expect(firstText(await client.send(data({ answers: { add: ['plan'] } }), { taskId }))).toBe(
    'bo@example.org knows the plan',
  );
  expect(JSON.stringify(calls('SendMessage'))).not.toMatch(/bo@|plan/);
});

it('speaks 0.3 to an older agent, and names the cause when it is turned away', async () => {
  const older = await installation.start(['gateway'], { PROTOCOL_MODE: 'v03_only' });
  await configure({ policy: {}, delegate: { url: older.url, token: API_KEY } });
  expect((await client.send('/delegate /detect nothing')).artifacts[0].parts[0].data).toEqual({ entities: [] });
  await configure({ delegate: { url, token: 'wrong' } });
  expect((await client.send('a')).status).toMatchObject({
    state: 'failed',
    message: { parts: [{ text: expect.stringContaining('Unauthorized') }] },
  });
});

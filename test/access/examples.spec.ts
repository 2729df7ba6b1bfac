// The requests of the two API descriptions that Blotter implements, changed only in host, credentials and ids.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { firstText } from '../support/client';
import { API_KEY, Installation } from '../support/installation';
import { api, newOAuthClient, newUser, userToken } from './support';

const installation = new Installation();
let client, url, ids;

beforeAll(async () => {
  ({ client, url } = await installation.start());
  const { organizationId, workspaces } = await api(client, 'GET', '/api/workspaces');
  ids = { organizationId, workspaceId: workspaces[0].id, environmentId: workspaces[0].environments[0].id };
}, 180_000);
afterAll(() => installation.remove());

async function curl(path, headers, body?) {
  const sending = body ? ['-H', 'Content-Type: application/json', '-d', JSON.stringify(body)] : [];
  const args = ['-sS', '--noproxy', '*', url + path, ...headers.flatMap((header) => ['-H', header]), ...sending];
  return JSON.parse((await promisify(execFile)('curl', args)).stdout);
}

describe('the standard endpoint', () => {
  const send = (messageId, text) => ({
    jsonrpc: '2.0',
    id: 1,
    method: 'message/send',
    params: { message: { role: 'user', messageId, parts: [{ kind: 'text', text }] } },
  });
  const authorized = [`Authorization: Bearer ${API_KEY}`];

  test.each([[[]], [['A2A-Version: 0.3']]])('detects with an API key and the headers %j', async (version) => {
    const { id, result } = await curl(
      '/a2a',
      [...authorized, ...version],
      send('msg-1', '/detect John Smith lives at 123 Main St.'),
    );
    expect([id, result.status.state]).toEqual([1, 'completed']);
    expect(result.artifacts[0].parts[0]).toMatchObject({ kind: 'data', data: { entities: expect.any(Array) } });
  });

  test('redacts with an OAuth token', async () => {
    const token = await userToken(url, await newOAuthClient(client), await newUser(client));
    const { result } = await curl(
      '/a2a',
      [`Authorization: Bearer ${token}`],
      send('m1', '/redact John Smith, SSN 123-45-6789'),
    );
    expect(firstText(result)).toMatch(/SSN \[US_SSN_\w+\]$/);
  });

  test('sends and gets over REST', async () => {
    const message = { role: 'ROLE_USER', messageId: 'rest-1', parts: [{ text: '/redact SSN 123-45-6789' }] };
    const { task } = await curl('/a2a/v1/message:send', [...authorized, 'A2A-Version: 1.0'], { message });
    expect(await curl(`/a2a/v1/tasks/${task.id}`, authorized)).toMatchObject({
      id: task.id,
      status: { state: 'TASK_STATE_COMPLETED' },
    });
  });
});

describe('the hand-off endpoint', () => {
  const keyed = [`X-API-Key: ${API_KEY}`];
  const rpc = (id, method, params) => curl('/rest/a2a', keyed, { jsonrpc: '2.0', id, method, params });

  test('has a public card of its own', async () => {
    const card = await curl('/rest/a2a/.well-known/agent-card.json', []);
    expect(card).toMatchObject({ protocolVersion: '0.3.0', url: `${url}/rest/a2a` });
    expect(card.supportedInterfaces).toHaveLength(1);
  });

  test('discovers workspaces', async () => {
    expect(await curl(`/api/workspaces?organizationId=${ids.organizationId}`, keyed)).toEqual({
      organizationId: ids.organizationId,
      workspaces: [
        { id: ids.workspaceId, name: 'Default', environments: [{ id: ids.environmentId, name: 'Default' }] },
      ],
    });
  });

  test('creates, lists, polls and continues a task', async () => {
    const { workspaceId, environmentId } = ids;
    const text = 'Review this campaign brief and summarize what is ready for approval.';
    const create = {
      message: { kind: 'message', messageId: 'client-message-1', role: 'user', parts: [{ kind: 'text', text }] },
      metadata: { gradial: { workspaceId, environmentId, title: 'Campaign brief review' } },
    };
    const created = await rpc('create-1', 'message/send', create);
    const taskId = created.result.id;
    expect(created).toMatchObject({ id: 'create-1', result: { kind: 'task', metadata: create.metadata } });
    expect((await rpc('create-1', 'message/send', create)).result.id).toBe(taskId);
    expect((await rpc('ping', 'gradial/tasks/list', { workspaceId, limit: 1 })).result.tasks).toMatchObject([
      { id: taskId },
    ]);

    const { result: polled } = await rpc('get-1', 'tasks/get', { id: taskId, historyLength: 10 });
    expect([polled.status.state, polled.history[0].parts[0].text]).toEqual(['input-required', text]);
    expect(polled.status.message.parts[1].data.gradial.pendingInput.questions).toMatchObject([
      { id: 'skill', options: expect.arrayContaining(['pii-redact']) },
    ]);

    const parts = [{ kind: 'text', text: 'Use the Whats New content fragment model.' }];
    const { result: asked } = await rpc('follow-up-1', 'message/send', {
      message: { kind: 'message', messageId: 'client-message-2', taskId, role: 'user', parts },
      configuration: { historyLength: 10 },
    });
    expect(asked).toMatchObject({ id: taskId, status: { state: 'input-required' } });
    expect(asked.history.map(({ messageId }) => messageId)).toContain('client-message-2');

    const answer = {
      messageId: randomUUID(),
      taskId,
      role: 'user',
      parts: [{ kind: 'data', data: { answers: { skill: 'pii-redact' } } }],
    };
    await rpc('answer', 'message/send', { message: answer });
    expect(firstText(await client.settled(taskId, ['completed']))).toContain('campaign brief');
  });
});

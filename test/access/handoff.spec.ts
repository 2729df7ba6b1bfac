import { data, inlineFile, sendParams, WAIT } from '../support/client';
import { Installation } from '../support/installation';
import { times } from '../support/until';
import { api, newOrganization, SKILLS } from './support';

// The mode shows that it leaves this endpoint alone.
const installation = new Installation({ SKILLS, PROTOCOL_MODE: 'v1_only' });
let operator, handoff, gradial;

async function newTenant() {
  const { client, workspaceId, environmentId } = await newOrganization(operator);
  return { handoff: client.at('/rest/a2a'), gradial: { workspaceId, environmentId } };
}

beforeAll(async () => {
  ({ client: operator } = await installation.start());
  ({ handoff, gradial } = await newTenant());
}, 180_000);
afterAll(() => installation.remove());

const send = (parts, options?) => handoff.send(parts, { metadata: { gradial }, ...options });
const file = (uri) => ({ kind: 'file', file: { name: 'a.pdf', uri } });

test('a send returns at once, unless it asks to wait', async () => {
  expect((await send('/slow 500')).status.state).toMatch(/submitted|working/);
  expect((await send('/slow 100', WAIT)).status.state).toBe('completed');
});

test('a message reopens a completed task, and no other final one', async () => {
  const { id } = await send('/echo one', WAIT);
  const reopened = await handoff.send('two', { taskId: id, ...WAIT });
  expect(reopened.artifacts.map(({ parts }) => parts[0].text)).toEqual(['one', 'two']);
  const message = { messageId: 'late', taskId: id, role: 'ROLE_USER', parts: [{ text: 'three' }] };
  expect((await handoff.at('/a2a').rpc('SendMessage', { message }, { 'a2a-version': '1.0' })).error.code).toBe(-32004);

  for (const ended of [await handoff.cancel((await send('Which skill?')).id), await send('/throw no', WAIT)])
    await expect(handoff.send('again', { taskId: ended.id })).rejects.toMatchObject({ code: -32004 });
});

test('options come under blotter, and artifacts carry gradial metadata', async () => {
  const metadata = { gradial, blotter: { skill: 'pii-redact', policy: { action: 'label' } } };
  const [{ artifactId, parts }] = (await send([data({ to: 'a@example.com' })], { metadata, ...WAIT })).artifacts;
  expect(parts[0]).toMatchObject({
    data: { to: '[EMAIL_ADDRESS]' },
    metadata: {
      gradial: { artifactId, source: 'artifact', type: 'data', status: 'completed', timestamp: expect.any(String) },
    },
  });
});

test("gradial/tasks/list pages through one workspace's tasks, newest first", async () => {
  const tenant = await newTenant();
  const other = await api(tenant.handoff, 'POST', '/api/workspaces', { name: 'Other' });
  await tenant.handoff.send('a', {
    metadata: { gradial: { workspaceId: other.id, environmentId: other.environments[0].id } },
  });
  const sent = [];
  for (const text of 'abc')
    sent.unshift((await tenant.handoff.send(text, { metadata: { gradial: tenant.gradial } })).id);

  const list = (cursor?) =>
    tenant.handoff.call('gradial/tasks/list', { workspaceId: tenant.gradial.workspaceId, limit: 2, cursor });
  const first = await list();
  const second = await list(first.nextCursor);
  expect([...first.tasks, ...second.tasks].map(({ id }) => id)).toEqual(sent);
  expect(second.nextCursor).toBeNull();
});

test('the limits are 20,000 characters, 256 KB and 25 files', async () => {
  expect((await send('😀'.repeat(20_000))).kind).toBe('task');
  await expect(send('a'.repeat(20_001))).rejects.toThrow(/-32602.*20000 characters/);
  expect((await handoff.rpc('message/send', sendParams(times(14, () => 'a'.repeat(19_000))))).status).toBe(413);
  await expect(send(times(26, () => file('https://example.com/a.pdf')))).rejects.toThrow(/25 files/);
  expect((await handoff.rpc('GetTask', { id: 'a' }, { 'a2a-version': '1.0' })).error.code).toBe(-32009);
});

describe('the phrases that integrators look for', () => {
  test('no credential', async () => {
    expect(await handoff.as(undefined).rpc('gradial/tasks/list', {})).toMatchObject({
      status: 401,
      error: { message: expect.stringContaining('Unauthorized: API key or OAuth token required') },
    });
  });

  test('access that is switched off', async () => {
    const tenant = await newTenant();
    await api(tenant.handoff, 'PATCH', '/api/organization', { apiEnabled: false });
    expect(await tenant.handoff.rpc('gradial/tasks/list', {})).toMatchObject({
      status: 403,
      error: { message: expect.stringContaining('External API access is not enabled') },
    });
  });

  test('no workspace or environment', async () => {
    for (const given of [undefined, { workspaceId: gradial.workspaceId }, { environmentId: gradial.environmentId }])
      await expect(send('a', { metadata: { gradial: given } })).rejects.toThrow(
        'message/send requires metadata.gradial.workspaceId and metadata.gradial.environmentId',
      );
  });

  test('inline bytes', async () => {
    await expect(send([inlineFile('a.txt', 'a')])).rejects.toThrow('Inline file.bytes input is not supported');
  });

  test('a file that cannot be fetched', async () => {
    await expect(send([file(`${handoff.url}/a.pdf`)])).rejects.toThrow('A2A file.uri fetch failed');
  });
});

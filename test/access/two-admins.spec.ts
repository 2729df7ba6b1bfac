import { sendParams } from '../support/client';
import { Installation } from '../support/installation';
import { times } from '../support/until';
import {
  api,
  bearer,
  newKey,
  newOAuthClient,
  newOrganization,
  newUser,
  signIn,
  trySignIn,
  userToken,
  Visitor,
} from './support';

const installation = new Installation();
let operator, url, admin, workspaceId, environmentId;

beforeAll(async () => {
  ({ client: operator, url } = await installation.start());
});
beforeEach(async () => {
  ({ client: admin, workspaceId, environmentId } = await newOrganization(operator));
});
afterAll(() => installation.remove());

const patch = (path, body) => admin.http(`/api/${path}`, { method: 'PATCH', body });
const statuses = async (calls) => (await Promise.all(calls)).map(({ status }) => status).sort();

test('of two changes that were made from one revision, one is refused', async () => {
  const { revision } = await api(admin, 'GET', `/api/environments/${environmentId}`);
  const changes = [{ locked: true }, { ttlHours: 5 }];
  expect(await statuses(changes.map((each) => patch(`environments/${environmentId}`, { ...each, revision })))).toEqual([
    200, 409,
  ]);
  const stored = await api(admin, 'GET', `/api/environments/${environmentId}`);
  expect([stored.revision, stored.locked]).toEqual([revision + 1, stored.ttlHours === null]);

  const user = await newUser(admin, ['a2a', 'restore']);
  const change = (scopes) => patch(`users/${user.id}`, { scopes, revision: user.revision });
  expect([(await change(['a2a'])).status, (await change(['a2a', 'restore', 'audit'])).status]).toEqual([200, 409]);
});

test('a name is taken once, in any letter case, until its owner is archived', async () => {
  const add = (name) => admin.http(`/api/workspaces/${workspaceId}/environments`, { body: { name } });
  const replies = await Promise.all([add('Staging'), add('staging ')]);
  expect(await statuses(replies)).toEqual([201, 400]);
  const { id } = replies.find(({ status }) => status === 201).body;
  expect((await patch(`environments/${id}`, { name: 'DEFAULT' })).body.error.message).toMatch(/has this name/);
  expect((await admin.http('/api/workspaces', { body: { name: 'default' } })).status).toBe(400);

  await api(admin, 'PATCH', `/api/environments/${id}`, { archived: true });
  expect((await add('Staging')).status).toBe(201);
  expect((await patch(`environments/${id}`, { archived: false })).status).toBe(400);
});

test('an archived workspace takes no new task, and finishes those that it has', async () => {
  const { id } = await api(admin, 'POST', '/api/workspaces', { name: 'Old' });
  const options = { metadata: { blotter: { workspaceId: id } } };
  const first = sendParams('mail a@example.com', options);
  const asked = await admin.call('message/send', first);
  await api(admin, 'PATCH', `/api/workspaces/${id}`, { archived: true });

  await expect(admin.send('/redact b@example.com', options)).rejects.toThrow(/is archived/);
  expect((await admin.call('message/send', first)).id).toBe(asked.id);
  expect((await admin.send('/redact', { taskId: asked.id })).status.state).toBe('completed');
  const listed = async (query) => (await api(admin, 'GET', `/api/workspaces${query}`)).workspaces;
  expect((await listed('')).map(({ name }) => name)).toEqual(['Default']);
  expect((await listed('?archived=true'))[1]).toMatchObject({ name: 'Old', archived: true });

  await api(admin, 'PATCH', `/api/workspaces/${id}`, { archived: false });
  expect((await admin.send('/redact b@example.com', options)).status.state).toBe('completed');
});

test('the defaults cannot be archived', async () => {
  for (const path of [`workspaces/${workspaceId}`, `environments/${environmentId}`])
    expect((await patch(path, { archived: true })).body.error.message).toMatch(/is the default/);
});

test('the last admin stays, also when two revoke each other at once', async () => {
  const [{ id }] = (await api(admin, 'GET', '/api/keys')).keys;
  const revoke = (client, keyId) => client.http(`/api/keys/${keyId}`, { method: 'DELETE' });
  expect((await revoke(admin, id)).body.error.message).toMatch(/last admin/);

  const other = await newKey(admin, ['admin']);
  const replies = await Promise.all([revoke(admin, other.id), revoke(other, id)]);
  expect(replies.filter(({ status }) => status === 200)).toHaveLength(1);

  const [left, leftId] = replies[0].status === 200 ? [admin, id] : [other, other.id];
  const user = await newUser(left, ['admin']);
  const session = await signIn(url, user);
  await api(session, 'DELETE', `/api/keys/${leftId}`);
  await expect(api(session, 'PATCH', `/api/users/${user.id}`, { scopes: ['a2a'] })).rejects.toThrow(/last admin/);
  await expect(api(session, 'DELETE', `/api/users/${user.id}`)).rejects.toThrow(/last admin/);
});

test("a new password ends a lock-out, and a namesake's new password does not", async () => {
  const user = await newUser(admin);
  const namesake = await api(operator, 'POST', '/api/users', { email: user.email });
  await Promise.all(times(10, () => trySignIn(url, { ...user, password: 'a guess' })));
  await api(operator, 'POST', `/api/users/${namesake.id}/password`, {});
  expect((await trySignIn(url, user)).status).toBe(429);
  expect((await trySignIn(url, await api(admin, 'POST', `/api/users/${user.id}/password`, {}))).status).toBe(200);
});

test('one consent is withdrawn, by its user or an admin and by nobody else', async () => {
  const [client, user, colleague] = await Promise.all([newOAuthClient(admin), newUser(admin), newUser(admin)]);
  const tokens = [];
  for (const each of [user, colleague]) tokens.push(bearer(url, await userToken(url, client, each)));
  const session = await signIn(url, user);
  const consentsOf = async (caller) => (await api(caller, 'GET', '/api/consents')).consents;
  const withdraw = async (caller, { id }) => (await caller.http(`/api/consents/${id}`, { method: 'DELETE' })).status;
  const [theirs, own] = await consentsOf(admin);
  expect(own).toMatchObject({ email: user.email, clientName: 'Planner' });
  expect([await consentsOf(session), await consentsOf(tokens[0]), await consentsOf(operator)]).toEqual([[own], [], []]);

  expect([await withdraw(session, theirs), await withdraw(operator, theirs)]).toEqual([404, 404]);
  expect(await withdraw(session, own)).toBe(204);
  expect(await statuses([tokens[0].http('/api/tasks')])).toEqual([401]);
  expect(await statuses([tokens[1].http('/api/tasks')])).toEqual([200]);
  expect(await withdraw(admin, theirs)).toBe(204);
});

test.each([
  ['allow', 'Access was given'],
  ['deny', 'Access was not given'],
])('after %s, Back and a second click say what happened', async (answer, heading) => {
  const visitor = new Visitor([url]);
  await visitor.start(await newOAuthClient(admin));
  const consent = await visitor.signIn(await newUser(admin));
  const resumed = await visitor.press(answer);
  for (const { path } of [consent, resumed]) expect((await visitor.visit(path)).html).toContain(`<h1>${heading}</h1>`);
  expect((await new Visitor([url]).visit(consent.path)).html).toContain('<h1>This request is over</h1>');
});

test('erasing tasks does not change the history of throughput', async () => {
  const [done, paused] = [await admin.send('/redact a@example.com'), await admin.send('mail b@example.com')];
  const totals = async () => {
    const { throughput } = await api(admin, 'GET', '/api/statistics');
    return ['completed', 'stopped'].map((key) => throughput.reduce((sum, interval) => sum + interval[key], 0));
  };
  expect(await totals()).toEqual([1, 0]);
  for (const { id } of [done, paused]) await api(admin, 'DELETE', `/api/tasks/${id}`);
  expect(await totals()).toEqual([1, 1]);
});

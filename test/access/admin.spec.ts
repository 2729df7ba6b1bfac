import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { firstText, sendParams } from '../support/client';
import { Installation } from '../support/installation';
import { times, until } from '../support/until';
import { api, CLIENTS, dump, HeaderClient, newKey, newOrganization, newUser, signIn, trySignIn } from './support';

const installation = new Installation();
let server, operator, url;

beforeAll(async () => {
  server = await installation.start();
  ({ client: operator, url } = server);
}, 180_000);
afterAll(() => installation.remove());

describe('a fresh installation', () => {
  test('prints an admin who can sign in', async () => {
    const [, email, password] = /Admin user +(\S+)\n +Password +(\S+)/.exec(server.stdout);
    const { user } = await api(await signIn(url, { email, password }), 'GET', '/api/session');
    expect(user).toMatchObject({ email, scopes: ['a2a', 'restore', 'audit', 'admin'] });
  });

  test('makes a working key with `blotter key create` alone', async () => {
    const { stdout } = await installation.cli(['key', 'create']);
    const task = await operator.as(/apiKey +(\S+)/.exec(stdout)[1]).send('/redact a@example.com');
    expect(task.status.state).toBe('completed');
  });
});

describe('environments', () => {
  test('a change is in force when it returns, and null clears a field', async () => {
    const { client, environmentId } = await newOrganization(operator);
    const patch = (change) => api(client, 'PATCH', `/api/environments/${environmentId}`, change);
    expect((await client.send('a@example.com')).status.state).toBe('input-required');

    await patch({ defaultSkill: 'pii-redact', policy: { action: 'label' }, locked: true, ttlHours: 2 });
    const task = await client.send('a@example.com');
    expect(firstText(task)).toBe('[EMAIL_ADDRESS]');
    expect(Date.parse(task.metadata.expiresAt) - Date.parse(task.status.timestamp)).toBe(2 * 3_600_000);
    await expect(client.send('a', { metadata: { blotter: { policy: {} } } })).rejects.toThrow(/locked/);

    expect(await patch({ defaultSkill: null, policy: null })).toMatchObject({
      policy: null,
      locked: true,
      ttlHours: 2,
    });
    expect((await client.send('a@example.com')).status.state).toBe('input-required');
  });

  test('the policy and the delegate are sealed, and the token is never shown', async () => {
    const { client, environmentId } = await newOrganization(operator);
    const path = `/api/environments/${environmentId}`;
    const delegate = { url: 'https://agent.example.com/a2a', token: 'downstream-secret' };
    await api(client, 'PATCH', path, { policy: { always: ['Project Nightjar'] }, delegate });
    expect((await api(client, 'GET', path)).delegate).toEqual({ url: delegate.url, hasToken: true });
    expect(await dump(installation)).not.toMatch(/Nightjar|downstream-secret|agent\.example/);
    const moved = await api(client, 'PATCH', path, { delegate: { url: 'https://other.example.com' } });
    expect(moved.delegate.hasToken).toBe(false);
  });

  test('new workspaces and environments take tasks at once', async () => {
    const { client } = await newOrganization(operator);
    await client.send('/detect warm the cache');
    const workspace = await api(client, 'POST', '/api/workspaces', { name: 'Legal' });
    const { id } = await api(client, 'POST', `/api/workspaces/${workspace.id}/environments`, { name: 'Staging' });
    const blotter = { workspaceId: workspace.id, environmentId: id };
    expect((await client.send('/detect a', { metadata: { blotter } })).metadata.blotter).toMatchObject(blotter);
    await api(client, 'PATCH', `/api/workspaces/${workspace.id}`, { name: 'Law' });
    const { workspaces } = await api(await newKey(client), 'GET', '/api/workspaces');
    expect(workspaces[1]).toEqual({
      id: workspace.id,
      name: 'Law',
      environments: [workspace.environments[0], { id, name: 'Staging' }],
    });
  });
});

describe('bad input', () => {
  let organization;
  beforeAll(async () => (organization = await newOrganization(operator)));

  test.each([
    ['PATCH ENV', { defaultSkill: 'nope' }, /defaultSkill names no skill/],
    ['PATCH ENV', { defaultSkill: '' }, /defaultSkill must be/],
    ['PATCH ENV', { policy: { action: 'shred' } }, /policy\.action/],
    ['PATCH ENV', { policy: [] }, /policy must be an object/],
    ['PATCH ENV', { polcy: {} }, /polcy is unknown/],
    ['PATCH ENV', '{"__proto__": {}}', /__proto__ is unknown/],
    ['PATCH ENV', { locked: null }, /locked must be true or false/],
    ['PATCH ENV', { ttlHours: -1 }, /ttlHours must be a number/],
    ['PATCH ENV', { llm: { url: 'ftp://example.com' } }, /llm\.url is refused/],
    ['PATCH ENV', { delegate: false }, /delegate must be a JSON object/],
    ['PATCH ENV', { delegate: { url: 'ftp://example.com' } }, /delegate\.url is refused/],
    ['PATCH ENV', { delegate: { url: 'https://example.com', token: 'a\r\nb: c' } }, /delegate\.token must be/],
    ['POST /api/workspaces', { name: 'a\0b' }, /name must be 1 to 200 printable/],
    ['POST /api/workspaces', { name: '\ud800' }, /name must be/],
    ['POST /api/workspaces', {}, /name must be/],
    ['POST /api/workspaces', '[]', /must be a JSON object/],
    ['POST /api/workspaces', '{', /not valid JSON/],
    ['POST /api/keys', { scopes: ['root'] }, /scopes must be .* a2a, restore, audit, admin/],
    ['POST /api/keys', { scopes: 'a2a' }, /scopes must be a list/],
    ['POST /api/users', { email: 'a\0@example.com' }, /email must be/],
    ['POST /api/users', { email: 'a@example.com', password: 'short' }, /password must be 12/],
    ['POST /api/session', { email: 'a@example.com', password: 7 }, /password must be/],
    ['POST /api/session', { email: 'a@example.com', password: 'x', organizationId: 'x' }, /organizationId must be/],
    [`POST ${CLIENTS}`, { name: 'a' }, /allowedRedirectUris needs a URL/],
    [`POST ${CLIENTS}`, { name: 'a', allowedRedirectUris: ['javascript:alert(1)'] }, /allowedRedirectUris must be/],
    [`POST ${CLIENTS}`, { name: 'a', allowedRedirectUris: ['http://example.com/'] }, /https/],
    [`POST ${CLIENTS}`, { name: 'a', allowedRedirectUris: ['https://example.com/#a'] }, /fragment/],
    [`POST ${CLIENTS}`, { name: 'a', grants: ['password'] }, /grants must be/],
  ])('%s %j', async (route, body, message) => {
    const [method, path] = route.replace('ENV', `/api/environments/${organization.environmentId}`).split(' ');
    const reply = await organization.client.http(path, { method, body });
    expect([reply.status, reply.body.error.message]).toEqual([400, expect.stringMatching(message)]);
  });

  test.each([
    'GET /api/environments/%00',
    'DELETE /api/keys/x',
    'POST /api/keys/%00/rotate',
    'POST /api/users/%00/password',
  ])('%s is not found', async (route) => {
    const [method, path] = route.split(' ');
    expect((await organization.client.http(path, { method })).status).toBe(404);
  });
});

describe('keys', () => {
  test('a key is shown once, notes its use, and keeps its principal when rotated', async () => {
    const { client } = await newOrganization(operator);
    const key = await newKey(client);
    const listed = async () => (await api(client, 'GET', '/api/keys')).keys[1];
    expect(await listed()).toEqual({
      id: key.id,
      name: 'API key',
      scopes: ['a2a'],
      createdAt: expect.any(String),
      lastUsedAt: null,
      revokedAt: null,
    });
    const params = sendParams('/redact a@example.com');
    const task = await key.call('message/send', params);
    await until(async () => (await listed()).lastUsedAt);

    const rotated = client.as((await api(client, 'POST', `/api/keys/${key.id}/rotate`)).apiKey);
    expect((await key.rpc('tasks/get', task)).status).toBe(401);
    expect((await rotated.get(task.id)).history[0].parts[0].text).toContain('a@example.com');
    expect((await rotated.call('message/send', params)).id).toBe(task.id);

    await api(client, 'DELETE', `/api/keys/${key.id}`);
    await expect(api(client, 'POST', `/api/keys/${key.id}/rotate`)).rejects.toThrow(/400.*revoked/);
  });

  test('acts are recorded with their actor, and with no name or secret', async () => {
    const { client, organizationId } = await newOrganization(operator);
    const [{ id: actor }] = (await api(client, 'GET', '/api/keys')).keys;
    const user = await api(client, 'POST', '/api/users', { email: 'zelda@example.com', scopes: ['admin'] });
    const key = await api(await signIn(url, user), 'POST', '/api/keys', { name: 'Zelda' });
    await installation.json('key', 'revoke', key.id);
    await expect(api(client, 'POST', '/api/users', { email: 'ZELDA@example.com' })).rejects.toThrow(/another user/);

    const events = await installation.events(organizationId);
    expect(events.slice(1)).toMatchObject([
      { type: 'user.created', actor, data: { userId: user.id } },
      { type: 'key.created', actor: user.id, data: { keyId: key.id } },
      { type: 'key.revoked', actor: 'cli', data: { keyId: key.id } },
    ]);
    expect(JSON.stringify(events)).not.toMatch(/zelda/i);
    const stored = await dump(installation);
    expect([key.apiKey, user.password].filter((secret) => stored.includes(secret))).toEqual([]);
  });
});

describe('sessions', () => {
  test('the cookie is a credential, with its CSRF token, until signing out', async () => {
    const user = await newUser(operator, ['a2a', 'admin']);
    const { headers } = await trySignIn(url, user);
    expect(headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
    expect(headers.get('cache-control')).toBe('no-store');
    const [session, other] = [await signIn(url, user), await signIn(url, user)];
    expect((await session.send('/detect a')).status.state).toBe('completed');

    for (const token of [{}, { 'x-csrf-token': other.headers['x-csrf-token'] }]) {
      const forged = new HeaderClient(url, { cookie: session.headers.cookie, ...token });
      expect((await forged.http('/api/keys')).status).toBe(200);
      await expect(api(forged, 'POST', '/api/keys')).rejects.toThrow(/403.*CSRF/);
      await expect(forged.send('/detect a')).rejects.toThrow(/CSRF/);
      await expect(api(forged, 'DELETE', '/api/session')).rejects.toThrow(/CSRF/);
    }
    await api(session, 'DELETE', '/api/session');
    expect([(await session.http('/api/keys')).status, (await other.http('/api/keys')).status]).toEqual([401, 200]);
  });

  test('another site cannot sign a browser in', async () => {
    const user = await newUser(operator);
    expect((await trySignIn(url, user, { origin: 'https://example.com' })).status).toBe(403);
    expect((await trySignIn(url, user, { 'sec-fetch-site': 'same-site' })).status).toBe(403);
    expect((await trySignIn(url, user, { origin: url })).status).toBe(200);
  });

  test('a new password ends the old one and its sessions', async () => {
    const user = await newUser(operator);
    const session = await signIn(url, user);
    const password = 'correct horse battery';
    const change = (currentPassword) => api(session, 'POST', '/api/session/password', { currentPassword, password });
    await expect(change('a guess')).rejects.toThrow(/password is wrong/);
    await change(user.password);
    expect((await session.http('/api/session')).status).toBe(401);
    expect((await trySignIn(url, user)).status).toBe(401);
    expect((await trySignIn(url, { ...user, password })).status).toBe(200);
  });

  test('guesses are throttled, also when made at once, and a namesake elsewhere clears nothing', async () => {
    const user = await newUser(operator);
    const namesake = await api((await newOrganization(operator)).client, 'POST', '/api/users', { email: user.email });
    const guess = async () => (await trySignIn(url, { ...user, password: 'a guess' })).status;
    expect(await Promise.all(times(4, guess))).toEqual(times(4, () => 401));
    expect((await trySignIn(url, namesake)).body.user.id).toBe(namesake.id);
    // The namesake's password was a guess at the older account too, so at most five are left.
    expect((await Promise.all(times(10, guess))).sort().slice(5)).toEqual(times(5, () => 429));
    const throttled = await trySignIn(url, user);
    expect([throttled.status, throttled.body.error.message]).toEqual([429, expect.stringContaining('15 min')]);
    await installation.sql('UPDATE sign_in_failures SET expires_at = now()');
    expect((await trySignIn(url, user)).status).toBe(200);
  });

  test('external access is switched off by a key, and on again by a session or the command line', async () => {
    const { client, organizationId } = await newOrganization(operator);
    const session = await signIn(url, await newUser(client, ['admin']));
    for (const enable of [
      () => api(session, 'PATCH', '/api/organization', { apiEnabled: true }),
      () => installation.json('org', 'enable', '--org', organizationId),
    ]) {
      await api(client, 'PATCH', '/api/organization', { apiEnabled: false });
      await expect(client.send('/detect a')).rejects.toThrow('External API access is not enabled');
      await enable();
      expect((await client.send('/detect a')).status.state).toBe('completed');
    }
  });
});

test('the OpenAPI description has the fields that are taken and given', async () => {
  const { paths } = await api(operator.as(undefined), 'GET', '/api/openapi.json');
  const fieldsOf = ({ content }) => Object.keys(content['application/json'].schema.properties).sort();
  expect(fieldsOf(paths['/api/environments/{id}'].patch.requestBody)).toEqual([
    'archived',
    'defaultSkill',
    'delegate',
    'llm',
    'locked',
    'name',
    'policy',
    'revision',
    'ttlHours',
  ]);
  expect(paths['/api/tasks/{id}'].delete.responses).toHaveProperty('204');
  for (const [path, body] of [
    ['/api/keys', {}],
    ['/api/users', { email: 'described@example.com' }],
    ['/api/organizations', { name: 'a' }],
    [CLIENTS, { name: 'a', grants: ['client_credentials'] }],
  ]) {
    const reply = await operator.http(path, { body });
    expect(Object.keys(reply.body).sort()).toEqual(fieldsOf(paths[path].post.responses[reply.status]));
  }
});

test('the command line administers an organization', async () => {
  const { organizationId, workspaceId, apiKey, ...rest } = await installation.json('org', 'create', 'Initech');
  expect(Object.keys(rest)).toEqual(['environmentId']);
  expect(await installation.cli(['key', 'create'])).toMatchObject({ code: 1, stderr: expect.stringMatching(/--org/) });

  const { id } = await installation.json('environment', 'create', 'Staging', '--workspace', workspaceId);
  const policy = join(installation.folder, 'policy.json');
  writeFileSync(policy, '{"action": "label"}');
  await installation.json('environment', 'update', id, '--policy', policy, '--default-skill', 'pii-redact');
  const task = await operator.as(apiKey).send('a@example.com', { metadata: { blotter: { environmentId: id } } });
  expect(firstText(task)).toBe('[EMAIL_ADDRESS]');
  expect((await installation.cli(['workspace', 'list', '--org', 'Initech'])).stdout).toContain(`${id} (Staging)`);

  const user = { email: 'peter@example.com', password: 'twelve or more' };
  await installation.cli(['user', 'create', user.email, '--password-stdin', '--org', organizationId], {
    input: `${user.password}\n`,
  });
  expect((await trySignIn(url, user)).body.organization.name).toBe('Initech');
  const client = await installation.json(
    'oauth-client',
    'create',
    'Batch',
    '--grants',
    'client_credentials',
    '--org',
    'Initech',
  );
  expect((await api(operator.as(apiKey), 'GET', CLIENTS)).clients).toMatchObject([{ clientId: client.clientId }]);
}, 120_000);

import { hash } from 'node:crypto';
import { collect, NO_WAIT } from '../support/client';
import { Installation } from '../support/installation';
import { times } from '../support/until';
import {
  api,
  AUTHORIZE,
  bearer,
  CLIENTS,
  dump,
  exchange,
  HeaderClient,
  newKey,
  newOAuthClient,
  newOrganization,
  newUser,
  REDIRECT,
  requestToken,
  signIn,
  SKILLS,
  TOKEN,
  trySignIn,
  userToken,
  Visitor,
} from './support';

const installation = new Installation({ SKILLS });
let admin, url, secondUrl, client, user, visitor;

beforeAll(async () => {
  ({ client: admin, url } = await installation.start());
  ({ url: secondUrl } = await installation.start(['gateway'], { PUBLIC_URL: url }));
  [client, user] = [await newOAuthClient(admin), await newUser(admin, ['a2a', 'restore', 'admin'])];
  visitor = new Visitor([url, secondUrl]);
}, 180_000);
afterAll(() => installation.remove());

const ISSUED = { status: 200, access_token: expect.any(String), token_type: 'Bearer', expires_in: 3600, scope: 'a2a' };

const statusWith = async (token) => (await bearer(url, token).http('/api/workspaces')).status;
const newService = () => newOAuthClient(admin, { allowedRedirectUris: undefined, grants: ['client_credentials'] });
const serviceToken = (service, form?) => requestToken(url, service, { grant_type: 'client_credentials', ...form });

test('the cards and the metadata name the endpoints', async () => {
  const [authorizationUrl, tokenUrl] = [url + AUTHORIZE, url + TOKEN];
  const authorizationCode = { authorizationUrl, tokenUrl, scopes: { a2a: expect.any(String) } };
  for (const path of ['', '/rest/a2a']) {
    const { oauth2 } = (await api(admin, 'GET', `${path}/.well-known/agent-card.json`)).securitySchemes;
    expect(oauth2.flows).toMatchObject({ authorizationCode, clientCredentials: { tokenUrl } });
  }
  const card = await api(admin, 'GET', '/.well-known/agent-card.json?A2A-Version=1.0');
  const { flows, oauth2MetadataUrl } = card.securitySchemes.oauth2.oauth2SecurityScheme;
  expect(flows).toEqual({ authorizationCode });
  expect(await (await fetch(oauth2MetadataUrl)).json()).toMatchObject({
    issuer: url,
    authorization_endpoint: authorizationUrl,
    token_endpoint: tokenUrl,
    code_challenge_methods_supported: ['S256'],
  });
});

describe('the authorization code', () => {
  test('gives an hour of a2a and no more, with each step on another gateway', async () => {
    const token = await exchange(secondUrl, client, await visitor.code(client, user));
    expect(token).toEqual(ISSUED);
    const caller = bearer(url, token.access_token);
    expect((await caller.send('/detect a')).status.state).toBe('completed');
    await expect(caller.send('/restore a')).rejects.toThrow(/"restore" scope/);
    expect((await caller.http('/api/keys')).status).toBe(403);

    const aged = "UPDATE oauth_records SET expires_at = expires_at - interval '1 hour' WHERE id_hash = $1";
    await installation.sql(aged, [hash('sha256', token.access_token)]);
    expect((await bearer(secondUrl, token.access_token).http('/api/workspaces')).status).toBe(401);
  });

  test('checks PKCE where it was asked for', async () => {
    const verifier = 'v'.repeat(64);
    const pkce = { code_challenge: hash('sha256', verifier, 'base64url'), code_challenge_method: 'S256' };
    const code = await visitor.code(client, user, pkce);
    for (const form of [{}, { code_verifier: 'w'.repeat(64) }])
      expect((await exchange(url, client, code, form)).status).toBe(400);
    expect((await exchange(url, client, code, { code_verifier: verifier })).status).toBe(200);
    const plain = await visitor.start(client, { ...pkce, code_challenge_method: 'plain' });
    expect(plain.leftFor.searchParams.get('error')).toBe('invalid_request');
  });

  test('is for its own client and redirect, and is no token', async () => {
    const code = await visitor.code(client, user);
    expect(await statusWith(code)).toBe(401);
    expect((await exchange(url, await newOAuthClient(admin), code)).error).toBe('invalid_grant');
    expect((await exchange(url, client, code, { redirect_uri: `${REDIRECT}/` })).error).toBe('invalid_grant');
    for (const wrong of [
      { clientSecret: 'wrong' },
      { clientSecret: hash('sha256', client.clientSecret) },
      { clientId: 'x' },
    ])
      expect((await exchange(url, { ...client, ...wrong }, code)).error).toBe('invalid_client');
    expect((await exchange(url, client, '\0')).error).toBe('invalid_grant');
  });

  test('works once, and using it again ends its token', async () => {
    const raced = await visitor.code(client, user);
    const replies = await Promise.all(times(8, (index) => exchange(index % 2 ? url : secondUrl, client, raced)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, ...times(7, () => 400)]);

    const code = await visitor.code(client, user);
    const { access_token: token } = await exchange(url, client, code);
    expect((await exchange(secondUrl, client, code)).error).toBe('invalid_grant');
    expect(await statusWith(token)).toBe(401);
  });

  test.each([
    { redirect_uri: `${REDIRECT}/` },
    { redirect_uri: `${REDIRECT}?a=1` },
    { redirect_uri: '' },
    { client_id: '\0<b>' },
  ])('%j gets a page and no redirect', async (params) => {
    expect(await visitor.start(client, params)).toMatchObject({
      status: 400,
      leftFor: undefined,
      html: expect.stringContaining('Access was not given'),
    });
  });

  test('defaults to the a2a scope and refuses others', async () => {
    expect(await visitor.code(client, user, { scope: '' })).toEqual(expect.any(String));
    for (const scope of ['a2a admin', 'a2a calendar', 'calendar'])
      expect((await visitor.start(client, { scope })).leftFor.searchParams.get('error')).toBe('invalid_scope');
  });

  test.each([
    [{ scope: 'openid a2a' }, 'invalid_scope'],
    [{ response_type: 'token' }, 'unsupported_response_type'],
    [{ prompt: 'none' }, 'login_required'],
    [{ code_challenge: '\0', code_challenge_method: 'S256' }, 'invalid_request'],
  ])('%j goes back to the client as %s', async (params, error) => {
    const { searchParams, hash: fragment } = (await visitor.start(client, params)).leftFor;
    expect(searchParams.get('error') ?? new URLSearchParams(fragment.slice(1)).get('error')).toBe(error);
  });

  test('leaves nothing usable in the database', async () => {
    await visitor.start(client);
    const uid = visitor.page.path.split('/').at(-1);
    const code = await visitor.code(client, user);
    const { access_token: token } = await exchange(url, client, code);
    const stored = await dump(installation);
    const secrets = [uid, code, token, client.clientSecret, visitor.cookies.get('blotter_session')];
    expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
  });
});

describe('consent', () => {
  test('needs the CSRF token and the browser that began, and can be denied', async () => {
    await visitor.code(client, user);
    const page = await visitor.start(client, { state: 'abc' });
    expect(page.headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
    expect((await new Visitor([url]).visit(page.path)).status).toBe(400);
    expect((await visitor.visit(page.path, { action: 'allow' })).status).toBe(403);
    await visitor.visit(page.path);
    const { searchParams } = (await visitor.press('deny')).leftFor;
    expect(Object.fromEntries(searchParams)).toMatchObject({ error: 'access_denied', state: 'abc' });
  });

  test("is only for users of the client's organization who have the scope", async () => {
    const foreign = await newOAuthClient((await newOrganization(admin)).client, { name: '<script>"x"</script>' });
    await visitor.code(client, user);
    const { csrfToken } = await api(
      new HeaderClient(url, { cookie: `blotter_session=${visitor.cookies.get('blotter_session')}` }),
      'GET',
      '/api/session',
    );
    const { html, path } = await visitor.start(foreign);
    expect(html).toContain('type="password"');
    expect(html).not.toContain('<script>');
    expect((await visitor.visit(path, { action: 'allow', csrfToken })).leftFor).toBeUndefined();
    expect((await visitor.signIn(user)).status).toBe(401);

    const auditor = new Visitor([url]);
    await auditor.start(client);
    await auditor.signIn(await newUser(admin, ['audit']));
    expect((await auditor.press('allow')).status).toBe(403);
  });
});

test('client credentials need no user, and are only for clients that were given them', async () => {
  const service = await newService();
  const token = await serviceToken(service);
  expect(token).toEqual(ISSUED);
  expect((await bearer(secondUrl, token.access_token).send('/detect a')).status.state).toBe('completed');
  expect((await serviceToken(service, { scope: 'admin' })).error).toBe('invalid_scope');
  expect((await serviceToken(client)).status).toBe(400);
  expect((await requestToken(url, client, { grant_type: 'refresh_token', refresh_token: 'a' })).error).toBe(
    'unsupported_grant_type',
  );
});

test("a user's token is a principal of that user and that client together", async () => {
  const as = async (...pair) => bearer(url, await userToken(url, ...pair));
  const { id } = await (await as(client, user)).send('/redact a@example.com');
  expect((await (await as(client, user)).get(id)).history).toHaveLength(1);
  for (const other of [await as(client, await newUser(admin)), await as(await newOAuthClient(admin), user)])
    expect(JSON.stringify(await other.get(id))).not.toContain('a@example.com');
});

describe('a change on one gateway ends access on the other, open streams too', () => {
  const withKey = (method, suffix) => async () => {
    const { id, key } = await newKey(admin);
    return [bearer(secondUrl, key), () => api(admin, method, `/api/keys/${id}${suffix}`)];
  };
  const withService = (method, suffix) => async () => {
    const service = await newService();
    return [
      bearer(secondUrl, (await serviceToken(service)).access_token),
      () => api(admin, method, `${CLIENTS}/${service.clientId}${suffix}`),
    ];
  };
  const withUser = (open, method, suffix, body?) => async () => {
    const member = await newUser(admin);
    return [await open(member), () => api(admin, method, `/api/users/${member.id}${suffix}`, body)];
  };
  const token = async (member) => bearer(secondUrl, await userToken(url, client, member));
  const session = (member) => signIn(secondUrl, member);

  test.each([
    ['a revoked key', withKey('DELETE', ''), 401],
    ['a rotated key', withKey('POST', '/rotate'), 401],
    ['a revoked client', withService('DELETE', ''), 401],
    ['a rotated client', withService('POST', '/rotate'), 401],
    ["a revoked user's token", withUser(token, 'DELETE', ''), 401],
    ["a revoked user's session", withUser(session, 'DELETE', ''), 401],
    ['a token after a new password', withUser(token, 'POST', '/password'), 401],
    ['a session that lost its scope', withUser(session, 'PATCH', '', { scopes: ['audit'] }), 403],
  ])('%s', async (_name, prepare, status) => {
    const [caller, end] = await prepare();
    const { id } = await caller.send('Which skill? It waits.', NO_WAIT);
    const stream = caller.stream('tasks/resubscribe', { id });
    expect((await stream.next()).value.result.id).toBe(id);

    const began = Date.now();
    await end();
    expect((await caller.rpc('tasks/get', { id })).status).toBe(status);
    expect((await collect(stream)).at(-1).error.code).toBe(-32000);
    expect(Date.now() - began).toBeLessThan(5000);
  });
});

test('behind HTTPS, every cookie is secure', async () => {
  const proxied = await installation.start(['gateway'], { PUBLIC_URL: 'https://blotter.example.com' });
  expect((await trySignIn(proxied.url, user)).headers.get('set-cookie')).toMatch(/^__Host-blotter_session=.*; Secure/);
  const query = new URLSearchParams({ response_type: 'code', client_id: client.clientId, redirect_uri: REDIRECT });
  const cookies = (await fetch(`${proxied.url}${AUTHORIZE}?${query}`, { redirect: 'manual' })).headers.getSetCookie();
  expect(new Set(cookies.map((cookie) => /; secure/i.test(cookie)))).toEqual(new Set([true]));
});

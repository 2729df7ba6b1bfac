import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Client } from '../support/client';
import { ROOT } from '../support/installation';

export const SKILLS = join(ROOT, 'test/support/skills.mjs');
export const CLIENTS = '/api/v1/a2a/oauth-clients';
export const AUTHORIZE = '/api/v1/a2a/oauth/authorize';
export const TOKEN = '/api/v1/a2a/oauth/token';
export const REDIRECT = 'https://your-app.example.com/oauth/callback';

/** The body of an API call that must succeed. */
export async function api(client, method, path, body?) {
  const reply = await client.http(path, { method, body });
  if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
  return reply.body;
}

export async function newKey(admin, scopes = ['a2a']) {
  const { id, apiKey } = await api(admin, 'POST', '/api/keys', { scopes });
  return Object.assign(admin.as(apiKey), { id });
}

export async function newOrganization(operator) {
  const made = await api(operator, 'POST', '/api/organizations', { name: 'Acme' });
  return { ...made, client: operator.as(made.apiKey) };
}

export const newUser = (admin, scopes = ['a2a']) =>
  api(admin, 'POST', '/api/users', { email: `${randomUUID()}@example.com`, scopes });

export const newOAuthClient = (admin, fields?) =>
  api(admin, 'POST', CLIENTS, { name: 'Planner', allowedRedirectUris: [REDIRECT], ...fields });

/** A client that sends these headers with every request, and no key. */
export class HeaderClient extends Client {
  constructor(
    url,
    readonly headers,
  ) {
    super(url, undefined);
  }

  fetch(path, options = {}) {
    return super.fetch(path, { ...options, headers: { ...this.headers, ...options.headers } });
  }
}

export const bearer = (url, token) => new HeaderClient(url, { authorization: `Bearer ${token}` });

export const trySignIn = (url, { email, password }, headers?) =>
  new Client(url, undefined).http('/api/session', { body: { email, password }, headers });

export async function signIn(url, user) {
  const { headers, body } = await trySignIn(url, user);
  return new HeaderClient(url, { cookie: headers.get('set-cookie').split(';')[0], 'x-csrf-token': body.csrfToken });
}

export async function requestToken(url, { clientId, clientSecret }, form) {
  const authorization = `Basic ${btoa(`${clientId}:${clientSecret}`)}`;
  const response = await fetch(url + TOKEN, {
    method: 'POST',
    headers: { authorization },
    body: new URLSearchParams(form),
  });
  return { status: response.status, ...(await response.json()) };
}

export const exchange = (url, client, code, form?) =>
  requestToken(url, client, { grant_type: 'authorization_code', code, redirect_uri: REDIRECT, ...form });

/** Goes through the sign-in and consent pages with plain HTTP. Each request goes to the next of the gateways. */
export class Visitor {
  cookies = new Map();
  requests = 0;
  page;

  constructor(readonly urls) {}

  /** Follows redirects as long as they stay on Blotter. One that leaves is given as `leftFor`. */
  async visit(path, form?, headers?) {
    const response = await fetch(this.urls[this.requests++ % this.urls.length] + path, {
      method: form ? 'POST' : 'GET',
      body: form && new URLSearchParams(form),
      headers: { accept: 'text/html', cookie: [...this.cookies].map((pair) => pair.join('=')).join('; '), ...headers },
      redirect: 'manual',
    });
    for (const cookie of response.headers.getSetCookie()) this.cookies.set(...cookie.split(';')[0].split('='));
    const [html, location] = [await response.text(), response.headers.get('location')];
    if (location?.startsWith('/')) return this.visit(location);
    const leftFor = location ? new URL(location) : undefined;
    return (this.page = { path, status: response.status, headers: response.headers, html, leftFor });
  }

  start({ clientId }, params?) {
    const query = { response_type: 'code', client_id: clientId, redirect_uri: REDIRECT, scope: 'a2a', ...params };
    return this.visit(`${AUTHORIZE}?${new URLSearchParams(query)}`);
  }

  signIn({ email, password }) {
    return this.visit(this.page.path, { action: 'sign-in', email, password });
  }

  press(action) {
    return this.visit(this.page.path, { action, csrfToken: /name="csrfToken" value="(.*?)"/.exec(this.page.html)[1] });
  }

  async code(client, user, params?) {
    if ((await this.start(client, params)).html.includes('type="password"')) await this.signIn(user);
    return (await this.press('allow')).leftFor.searchParams.get('code');
  }
}

export async function userToken(url, client, user) {
  return (await exchange(url, client, await new Visitor([url]).code(client, user))).access_token;
}

/** Every row of every table, as someone who can only read the database sees it. */
export async function dump(installation) {
  const tables = await installation.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const rows = await Promise.all(tables.map(({ tablename }) => installation.sql(`SELECT * FROM "${tablename}"`)));
  const shown = (value) =>
    Buffer.isBuffer(value) ? value.toString('latin1') : typeof value === 'string' ? value : JSON.stringify(value);
  return rows.flat().flatMap(Object.values).map(shown).join('\n');
}

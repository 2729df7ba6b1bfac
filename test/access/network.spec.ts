import { Client, sendParams } from '../support/client';
import { Installation } from '../support/installation';
import { newUser, trySignIn } from './support';

let installation, client, user;
beforeAll(async () => {
  installation = await Installation.withServers();
  ({ client } = await installation.start(['gateway', 'pii-worker']));
  user = await newUser(client);
});
afterAll(() => installation.remove());

describe('a page of another origin', () => {
  const origin = 'https://app.example.com';

  it.each(['/a2a', '/rest/a2a', '/a2a/v1/message:send', '/.well-known/agent-card.json', '/api/workspaces'])(
    'gets its preflight for %s answered',
    async (path) => {
      const wanted = 'authorization,content-type,a2a-version';
      const { status, headers } = await new Client(client.url).http(path, {
        method: 'OPTIONS',
        headers: { origin, 'access-control-request-method': 'POST', 'access-control-request-headers': wanted },
      });
      expect([status, headers.get('access-control-allow-origin')]).toEqual([204, '*']);
      expect(headers.get('access-control-allow-headers')).toBe(wanted);
      expect(headers.has('access-control-allow-credentials')).toBe(false);
    },
  );

  it('may read answers, errors and streams', async () => {
    for (const [sender, method] of [
      [client, 'message/send'],
      [client.as('wrong'), 'message/send'],
      [client, 'message/stream'],
    ]) {
      const body = { jsonrpc: '2.0', id: 1, method, params: sendParams('/redact a') };
      expect(
        (await sender.http('/a2a', { body, headers: { origin } })).headers.get('access-control-allow-origin'),
      ).toBe('*');
    }
  });
});

describe('the limit on failed sign-ins', () => {
  const from = async (url, addresses, who = user) =>
    (await trySignIn(url, who, { 'x-forwarded-for': addresses })).status;

  /** One failure from there, made to count as many. */
  async function exhaust(url, addresses) {
    await installation.sql('DELETE FROM sign_in_failures');
    await from(url, addresses, { email: 'nobody@example.com', password: 'a wrong password' });
    await installation.sql(`UPDATE sign_in_failures SET count = 60, expires_at = now() + interval '1 hour'`);
  }

  it("is each caller's own behind a proxy, whatever the caller claims", async () => {
    await exhaust(client.url, '203.0.113.1');
    expect(await from(client.url, '203.0.113.1')).toBe(429);
    expect(await from(client.url, '203.0.113.2, 203.0.113.1')).toBe(429);
    expect(await from(client.url, '203.0.113.2')).toBe(200);
  });

  it('takes no word from a peer that is not among the named proxies', async () => {
    const { url } = await installation.start(['gateway'], { TRUSTED_PROXIES: '192.0.2.0/24' });
    await exhaust(url, '203.0.113.1');
    expect(await from(url, '203.0.113.2')).toBe(429);
  });
});

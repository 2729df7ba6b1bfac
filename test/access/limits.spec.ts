import { setTimeout as sleep } from 'node:timers/promises';
import { NO_WAIT, sendParams } from '../support/client';
import { Installation } from '../support/installation';
import { times, until } from '../support/until';
import { newOrganization } from './support';

const RATE = 20;
let installation, gateways;

beforeAll(async () => {
  installation = await Installation.withServers({ MAX_REQUESTS_PER_SECOND: RATE, MAX_QUEUED_TASKS: 3 });
  gateways = [await installation.start(['gateway']), await installation.start(['gateway'])];
}, 180_000);
afterAll(() => installation.remove());

const PING = { body: { jsonrpc: '2.0', id: 1, method: 'tasks/get', params: { id: 'none' } } };

test("the rate is the organization's across gateways, and leaves others alone", async () => {
  const [busy, calm] = [await newOrganization(gateways[0].client), await newOrganization(gateways[0].client)];
  const ping = ({ apiKey }, index) => gateways[index % 2].client.as(apiKey).http('/a2a', PING);
  await Promise.all(times(4, (index) => ping(busy, index)));
  await sleep(1020 - (Date.now() % 1000));

  const began = Math.floor(Date.now() / 1000);
  const [other, ...replies] = await Promise.all([ping(calm, 0), ...times(8 * RATE, (index) => ping(busy, index))]);
  const seconds = Math.floor(Date.now() / 1000) - began + 1;
  const refused = replies.filter(({ status }) => status === 429);
  expect(replies.length - refused.length).toBeGreaterThanOrEqual(RATE);
  expect(replies.length - refused.length).toBeLessThanOrEqual(RATE * seconds);
  expect(refused[0].headers.get('retry-after')).toBe('1');
  expect(other.status).toBe(200);

  await sleep(1000);
  expect((await ping(busy, 0)).status).toBe(200);
});

test('a full queue refuses new tasks, but not a retry or another organization', async () => {
  const { client } = await newOrganization(gateways[0].client);
  const params = times(4, () => sendParams('/detect a', NO_WAIT));
  const queued = [];
  for (const each of params.slice(0, 3)) queued.push(await client.call('message/send', each));
  await sleep(300);

  const full = await gateways[1].client
    .as(client.key)
    .http('/a2a', { body: { ...PING.body, method: 'message/send', params: params[3] } });
  expect([full.status, full.headers.get('retry-after'), full.body.error.message]).toEqual([
    429,
    '1',
    expect.stringContaining('3 tasks queued'),
  ]);
  expect((await client.call('message/send', params[0])).id).toBe(queued[0].id);
  expect((await gateways[0].client.send('/detect a', NO_WAIT)).status.state).toBe('submitted');

  await client.cancel(queued[0].id);
  await until(async () => (await client.rpc('message/send', params[3])).result, 5000);
});

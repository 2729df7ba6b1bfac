import { sendParams } from '../support/client';
import { Installation } from '../support/installation';

const CARD = '/.well-known/agent-card.json';
const V1 = { 'a2a-version': '1.0' };

let installation, both, v1Only, v03Only;
beforeAll(async () => {
  installation = await Installation.withServers();
  ({ client: both } = await installation.start(['gateway']));
  [{ client: v1Only }, { client: v03Only }] = await Promise.all(
    ['v1_only', 'v03_only'].map((mode) => installation.start(['gateway'], { PROTOCOL_MODE: mode })),
  );
});
afterAll(() => installation.remove());

// Task not found shows that the call was understood.
const codeOf = async (client, method, version?) =>
  (await client.rpc(method, { id: 'none' }, version === undefined ? {} : { 'a2a-version': version })).error.code;

it.each([
  ['tasks/get', undefined, -32001],
  ['tasks/get', '', -32001],
  ['tasks/get', '0.3.0', -32001],
  ['GetTask', '1.0.1', -32001],
  ['GetTask', undefined, -32601],
  ['tasks/get', '1.0', -32601],
  ['GetTask', '1.1', -32009],
  ['GetTask', 'latest', -32009],
])('answers %s with version %j', async (method, version, code) => {
  expect(await codeOf(both, method, version)).toBe(code);
});

it('reads the version from the query too, and takes a trailing slash', async () => {
  expect(await codeOf(both.at('/a2a/?A2A-Version=1.0'), 'GetTask')).toBe(-32001);
});

it('serves one version where the mode says so, and leaves the hand-off endpoint alone', async () => {
  expect([
    await codeOf(v1Only, 'tasks/get'),
    await codeOf(v1Only, 'GetTask', '1.0'),
    await codeOf(v1Only.at('/rest/a2a'), 'tasks/get'),
  ]).toEqual([-32009, -32001, -32001]);
  expect([await codeOf(v03Only, 'tasks/get'), await codeOf(v03Only, 'GetTask', '1.0')]).toEqual([-32001, -32009]);
  expect([(await v1Only.http('/a2a/v1/tasks')).status, (await v03Only.http('/a2a/v1/tasks')).status]).toEqual([
    200, 404,
  ]);
  expect((await v1Only.http(CARD)).body.supportedInterfaces.map(({ protocolVersion }) => protocolVersion)).toEqual([
    '1.0',
    '1.0',
  ]);
  expect((await v03Only.http(CARD, { headers: V1 })).body).toMatchObject({
    protocolVersion: '0.3.0',
    supportedInterfaces: [{ protocolVersion: '0.3' }],
  });
});

it('serves each version its own card, with no credential, for caching', async () => {
  const anyone = both.as(undefined);
  const [old, current] = [await anyone.http(CARD), await anyone.http(CARD, { headers: V1 })];
  expect([old.body.url, current.body.url]).toEqual([`${both.url}/a2a`, undefined]);
  expect([old.headers.get('vary'), old.headers.get('cache-control')]).toEqual(['A2A-Version', 'public, max-age=300']);
  const statusWith = async ({ headers }) =>
    (await anyone.http(CARD, { headers: { 'if-none-match': headers.get('etag') } })).status;
  expect([await statusWith(old), await statusWith(current)]).toEqual([304, 200]);
});

it('gives REST errors in their own form', async () => {
  const { status, body } = await both.http('/a2a/v1/tasks/none');
  expect([status, body.error]).toMatchObject([
    404,
    { code: 404, status: 'NOT_FOUND', details: [{ reason: 'TASK_NOT_FOUND', domain: 'a2a-protocol.org' }] },
  ]);
  for (const query of [
    'pageSize=101',
    'pageSize=many',
    'status=DONE',
    'pageToken=x',
    'statusTimestampAfter=yesterday',
  ]) {
    expect((await both.http(`/a2a/v1/tasks?${query}`)).body.error).toMatchObject({
      code: 400,
      message: expect.stringContaining(query.split('=')[0]),
    });
  }
  expect((await both.http('/a2a/v1/tasks/%E0%A4')).status).toBe(400);
});

it('keeps a cursor stable while tasks arrive, and counts right, with every worker down', async () => {
  const send = async () =>
    (await both.call('message/send', sendParams('/redact a', { configuration: { blocking: false } }))).id;
  const ids = await Promise.all(Array.from({ length: 25 }, send));
  const seen = [];
  let page = { nextPageToken: '' };
  do {
    page = await both.call('ListTasks', { pageSize: 10, pageToken: page.nextPageToken }, V1);
    seen.push(...page.tasks.map(({ id }) => id));
    await send();
  } while (page.nextPageToken);
  expect(seen.toSorted()).toEqual(ids.toSorted());
  await both.cancel(ids[0]);
  const total = async (status?) => (await both.call('ListTasks', { status }, V1)).totalSize;
  expect([await total(), await total('TASK_STATE_SUBMITTED'), await total('TASK_STATE_CANCELED')]).toEqual([28, 27, 1]);
});

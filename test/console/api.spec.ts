import { api, newKey, newOrganization, SKILLS } from '../access/support';
import { NO_WAIT } from '../support/client';
import { Installation } from '../support/installation';
import { until } from '../support/until';

const RAW = 'zelda.fitzgerald@example.com';
const REVIEWED = { metadata: { blotter: { policy: { review: true }, title: RAW } } };

const installation = new Installation({ SKILLS });
let operator, admin, claims, done, review, asking, failed, working;

beforeAll(async () => {
  ({ client: operator } = await installation.start());
  ({ client: admin } = await newOrganization(operator));
  claims = await api(admin, 'POST', '/api/workspaces', { name: 'Claims' });
  done = await admin.send(`/redact ${RAW}`, { contextId: 'case 7', metadata: { blotter: { workspaceId: claims.id } } });
  review = await admin.send(`/redact ${RAW}`, REVIEWED);
  asking = await admin.send('Which skill?');
  failed = await admin.send('/end {"state": "failed", "say": "It broke."}');
  working = await admin.settled((await admin.send('/hang', NO_WAIT)).id, ['working']);
}, 180_000);

afterAll(() => installation.remove());

const search = (query, client = admin) => api(client, 'GET', `/api/tasks?${new URLSearchParams(query)}`);
const found = async (query, client?) => (await search(query, client)).tasks.map(({ id }) => id);

describe('search', () => {
  test('filters by id, context, state, workspace and time', async () => {
    expect(await found({})).toEqual([working, failed, asking, review, done].map(({ id }) => id));
    for (const query of [{ id: done.id }, { contextId: 'case 7' }, { state: 'completed' }, { workspaceId: claims.id }])
      expect(await found(query)).toEqual([done.id]);
    expect(await found({ since: review.status.timestamp, before: asking.status.timestamp })).toEqual([review.id]);
    expect((await search({ id: failed.id })).tasks).toMatchObject([
      { state: 'failed', skill: 'end', note: 'It broke.' },
    ]);
    for (const query of [{ id: 'no id' }, { contextId: "\0' OR true" }]) expect(await found(query)).toEqual([]);
  });

  test('shows an auditor no content', async () => {
    const { tasks } = await search({}, await newKey(admin, ['audit']));
    expect([tasks.length, /case 7|It broke/.test(JSON.stringify(tasks))]).toEqual([5, false]);
  });

  test('pages, and finds a review behind other paused tasks', async () => {
    const { nextCursor } = await search({ limit: 3 });
    expect(await found({ cursor: nextCursor })).toEqual([review.id, done.id]);
    expect(await search({ state: 'review', limit: 1 })).toEqual({
      tasks: [expect.objectContaining({ id: review.id, needsReview: true, title: RAW })],
    });
  });

  test("shows a holder of restore none of another's raw values, and so records nothing", async () => {
    const before = await installation.events(review.id);
    const restorer = await newKey(admin, ['a2a', 'restore']);
    for (const query of [{}, { id: review.id }, { state: 'review' }]) {
      const page = JSON.stringify(await search(query, restorer));
      expect([page.includes(review.id), page.includes(RAW)]).toEqual([true, false]);
    }
    expect(await installation.events(review.id)).toEqual(before);
  });

  test("finds nothing of another organization's", async () => {
    for (const query of [{}, { id: done.id }, { contextId: 'case 7' }, { state: 'review' }])
      expect(await found(query, operator)).toEqual([]);
    await expect(search({ workspaceId: claims.id }, operator)).rejects.toThrow(/400.*names no workspace/);
  });
});

describe('statistics', () => {
  const total = ({ throughput }, key) => throughput.reduce((sum, interval) => sum + interval[key], 0);

  test("count an organization's own tasks and steps", async () => {
    const own = await api(admin, 'GET', '/api/statistics?minutes=5');
    expect(own.states).toMatchObject({ submitted: 0, working: 1, 'input-required': 2, completed: 1, failed: 1 });
    expect(own.queues.filter(({ waiting, active }) => waiting + active)).toEqual([
      { name: 'agent', waiting: 0, active: 1 },
    ]);
    expect([own.intervalSeconds, own.throughput.length]).toEqual([5, 60]);
    expect(['completed', 'failed', 'stopped'].map((key) => total(own, key))).toEqual([1, 1, 0]);
    const sinceStart = Date.parse(done.status.timestamp) - Date.parse(own.throughput.find((each) => each.completed).at);
    expect(Math.floor(sinceStart / 5000)).toBe(0);
    expect(own).not.toHaveProperty('fleet');
  });

  test("show the fleet only to the operator's admins, apart from their own figures", async () => {
    const fleet = await until(async () => {
      const { fleet } = await api(operator, 'GET', '/api/statistics');
      return fleet.every(({ workers }) => workers === 1) && fleet;
    });
    expect(fleet.find(({ name }) => name === 'agent')).toMatchObject({ active: 1, waiting: 0 });
    const own = await api(await newKey(operator), 'GET', '/api/statistics');
    expect(own).not.toHaveProperty('fleet');
    expect([total(own, 'completed'), own.states.working, own.queues.some(({ active }) => active)]).toEqual([
      0,
      0,
      false,
    ]);
  });
});

test.each(['/api/tasks', '/api/statistics'])('%s is described, and needs a2a or audit', async (path) => {
  const { paths } = await api(admin, 'GET', '/api/openapi.json');
  const { required } = paths[path].get.responses[200].content['application/json'].schema;
  expect(Object.keys(await api(await newKey(admin, ['audit']), 'GET', path))).toEqual(required);
  expect((await (await newKey(admin, ['admin', 'restore'])).http(path)).status).toBe(403);
});

test.each([
  ['tasks?state=done', 'state must be one of'],
  ['tasks?state=failed&state=working', 'state is given more than once'],
  ['tasks?stat=failed', 'stat is unknown'],
  ['tasks?since=yesterday', 'since must be a time'],
  ['tasks?before=2026-02-30T00:00:00Z', 'before must be a time'],
  ['tasks?limit=101', 'limit must be a whole number from 1 to 100'],
  ['tasks?cursor=%00', 'cursor'],
  ['tasks?workspaceId=%00', 'workspaceId names no workspace'],
  ['tasks?id=a&state=failed', 'id takes no other filter'],
  ['statistics?minutes=0', 'minutes must be a whole number'],
])('/api/%s is refused with its cause', async (path, cause) => {
  const { status, body } = await admin.http(`/api/${path}`);
  expect([status, body.error.message]).toEqual([400, expect.stringContaining(cause)]);
});

test('every address of the console gives its page, with a strict policy, and only built files are served', async () => {
  const visitor = admin.as(undefined);
  const page = await visitor.http('/console');
  expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(page.headers.get('cache-control')).toBe('no-cache');
  for (const path of ['/', '/console/', `/console/tasks/${done.id}`])
    expect((await visitor.http(path)).body).toBe(page.body);

  const { headers } = await visitor.http(/src="(.*?)"/.exec(page.body)[1]);
  expect(['content-type', 'content-encoding', 'cache-control'].map((name) => headers.get(name))).toEqual([
    'text/javascript; charset=utf-8',
    'gzip',
    expect.stringContaining('immutable'),
  ]);
  for (const name of ['old.js', '..%2F..%2F..%2Fpackage.json'])
    expect((await visitor.http(`/console/assets/${name}`)).status).toBe(404);
});

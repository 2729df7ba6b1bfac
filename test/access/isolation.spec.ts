import { V03, V1 } from '@blotter/a2a';
import { randomUUID } from 'node:crypto';
import { firstText, sendParams, WAIT } from '../support/client';
import { freePort, Installation } from '../support/installation';
import { bindingsOn } from './bindings';
import { api, CLIENTS, newKey, newOAuthClient, newOrganization, newUser, userToken } from './support';

const RAW = 'zelda.fitzgerald@example.com';
const CONTEXT = 'shared-context';
const HOOK = { id: 'hook', url: 'https://hooks.example.com/private-path', token: 'hook-secret' };
const ON_A_TASK = [
  'send',
  'stream',
  'get',
  'cancel',
  'subscribe',
  'setWebhook',
  'getWebhook',
  'listWebhooks',
  'deleteWebhook',
];
const SCOPES = ['a2a', 'restore', 'audit', 'admin'];

// No webhook worker runs, so the webhook is never called.
let installation, bindings, owner, outsider, sender, revoked, paused, redacted, detected, cursor;

beforeAll(async () => {
  const grpcPort = await freePort();
  installation = await Installation.withServers();
  const [{ client: operator }] = await Promise.all([
    installation.start(['gateway'], { GRPC_PORT: grpcPort }),
    installation.start(['pii-worker']),
  ]);
  bindings = bindingsOn(grpcPort);
  owner = await newOrganization(operator);
  // The outsider is the operator, who has the most that another organization can have.
  const [{ id: workspaceId, environments }] = (await api(operator, 'GET', '/api/workspaces')).workspaces;
  outsider = { client: operator, workspaceId, environmentId: environments[0].id };
  [sender, revoked] = [await newKey(owner.client), await newKey(owner.client, SCOPES)];
  await api(owner.client, 'DELETE', `/api/keys/${revoked.id}`);

  const metadata = { blotter: { title: RAW } };
  redacted = await sender.send(`/redact ${RAW}`, { contextId: CONTEXT, metadata });
  detected = await sender.send(`/detect ${RAW}`, { contextId: CONTEXT });
  paused = await sender.send(RAW, { contextId: CONTEXT, metadata, configuration: { pushNotificationConfig: HOOK } });
  ({ nextCursor: cursor } = await sender.at('/rest/a2a').call('gradial/tasks/list', { limit: 1 }));
}, 180_000);

afterAll(async () => {
  bindings?.gRPC.close();
  await installation.remove();
});

/** Whatever changes a task or is an administrative act moves one of these. */
const heads = () =>
  installation.sql('SELECT id, version FROM stream_heads WHERE organization_id = $1 ORDER BY id', [
    owner.organizationId,
  ]);

const lacking = (scope) =>
  newKey(
    owner.client,
    SCOPES.filter((each) => each !== scope),
  );
const placeOf = ({ workspaceId, environmentId }) => ({ blotter: { workspaceId, environmentId } });

test('the walk has every method of both versions', () => {
  const walked = (name) =>
    Object.values(bindings[name].table)
      .map(([method]) => method)
      .sort();
  expect(walked('hand-off')).toEqual([...V03.methods.keys()].sort());
  expect(walked('gRPC')).toEqual([...V1.methods.keys()].sort());
});

describe.each(['JSON-RPC 0.3', 'JSON-RPC 1.0', 'hand-off', 'REST', 'gRPC'])('%s', (name) => {
  const operations = () => Object.keys(bindings[name].table);
  const call = (client, operation, args) =>
    bindings[name].call(client, operation, { hook: HOOK.id, text: '/detect a', ...args });
  const shown = async (...args) => {
    const { code, body } = await call(...args);
    expect([args[1], code]).toEqual([args[1], 'OK']);
    return JSON.stringify(body);
  };

  test('every operation works for its owner', async () => {
    const own = await newKey(owner.client);
    for (const operation of operations()) {
      const { id } = await own.send('It waits.', { configuration: { pushNotificationConfig: HOOK } });
      await shown(own, operation, { id });
      await own.settled(id);
    }
  });

  test('no credential, a revoked one and a missing scope are refused alike for a real task and none', async () => {
    const refused = [
      [sender.as(undefined), 'UNAUTHENTICATED'],
      [revoked, 'UNAUTHENTICATED'],
      [await lacking('a2a'), 'PERMISSION_DENIED'],
    ];
    const before = await heads();
    for (const [client, code] of refused) {
      for (const operation of operations()) {
        const reply = await call(client, operation, { id: paused.id });
        expect([operation, reply.code]).toEqual([operation, code]);
        expect(reply).toEqual(await call(client, operation, { id: randomUUID() }));
      }
    }
    expect(await heads()).toEqual(before);
  });

  test("another organization's task, workspace and environment look exactly like missing ones", async () => {
    const before = await heads();
    for (const operation of ON_A_TASK) {
      const missing = await call(outsider.client, operation, { id: randomUUID() });
      expect([operation, missing.code]).toEqual([operation, 'TASK_NOT_FOUND']);
      for (const { id } of [paused, redacted]) expect(await call(outsider.client, operation, { id })).toEqual(missing);
    }
    for (const field of ['workspaceId', 'environmentId']) {
      const sendTo = (id) => call(outsider.client, 'send', { metadata: placeOf({ ...outsider, [field]: id }) });
      expect(await sendTo(owner[field])).toEqual({ ...(await sendTo(randomUUID())), code: 'INVALID_PARAMS' });
    }
    expect(await heads()).toEqual(before);
  });

  test('contexts, references and cursors reach nothing of another organization', async () => {
    const before = await heads();
    const restore = { text: `/restore ${firstText(redacted)}`, contextId: CONTEXT, referenceTaskIds: [redacted.id] };
    const replies = [await shown(outsider.client, 'send', { ...restore, metadata: placeOf(outsider) })];
    expect(replies[0]).toContain('unknownTokens');
    for (const args of operations().includes('list') ? [{}, { contextId: CONTEXT }, { cursor }] : [])
      replies.push(await shown(outsider.client, 'list', args));
    for (const secret of [RAW, paused.id, detected.id]) expect(replies.join()).not.toContain(secret);

    // Nor does the same value in a context of the same name give itself away by its token.
    const guess = await outsider.client.send(`/redact ${RAW}`, { contextId: CONTEXT });
    expect(firstText(guess)).not.toBe(firstText(redacted));
    await api(outsider.client, 'DELETE', `/api/tasks/${guess.id}`);
    expect(await heads()).toEqual(before);
    expect(await shown(owner.client, 'send', { ...restore, metadata: placeOf(owner) })).toContain(RAW);
  });

  test('within an organization, raw values reach only their sender and holders of restore', async () => {
    const [colleague, restorer] = [await lacking('restore'), await newKey(owner.client, ['a2a', 'restore'])];
    const reads = [...[paused, redacted, detected].map(({ id }) => ['get', { id }]), ['subscribe', { id: paused.id }]];
    if (operations().includes('list')) reads.push(['list', { contextId: CONTEXT }]);
    for (const [operation, args] of reads) expect(await shown(colleague, operation, args)).not.toContain(RAW);
    for (const client of [sender, restorer]) expect(await shown(client, 'get', { id: detected.id })).toContain(RAW);
    const actors = (await installation.events(detected.id)).map(({ actor }) => actor);
    expect([actors.includes(restorer.id), actors.includes(colleague.id)]).toEqual([true, false]);

    const restore = { text: `/restore ${firstText(redacted)}`, contextId: CONTEXT, metadata: placeOf(owner) };
    expect((await call(colleague, 'send', restore)).code).toBe('PERMISSION_DENIED');
    expect(await shown(restorer, 'listWebhooks', { id: paused.id })).not.toMatch(/hook-secret|private-path/);
    await shown(restorer, 'deleteWebhook', { id: paused.id });
    expect(await shown(sender, 'getWebhook', { id: paused.id })).toContain('private-path');
  });
});

test.each([
  ['redact', { policy: { action: 'keep' } }],
  ['redact', { policy: { never: [RAW] } }],
  ['detect', {}],
])("answering a colleague's task with %s and %j does not show its raw values", async (answer, blotter) => {
  const colleague = await lacking('restore');
  const { id } = await sender.send(RAW);
  await colleague.rpc('message/send', sendParams(answer, { taskId: id, metadata: { blotter } }));
  const { artifacts, status } = await colleague.settled(id);
  expect(JSON.stringify([artifacts, status])).not.toContain(RAW);
});

test("a sender's follow-up does not inherit a policy that a colleague slipped in", async () => {
  const [own, colleague] = [sender.at('/rest/a2a'), (await lacking('restore')).at('/rest/a2a')];
  const { id } = await sender.send('/redact a');
  await colleague.send('b', { taskId: id, metadata: { blotter: { policy: { action: 'keep' } } }, ...WAIT });
  await own.send(RAW, { taskId: id, ...WAIT });
  expect(JSON.stringify(await colleague.get(id))).not.toContain(RAW);
});

describe('every route of the OpenAPI description', () => {
  const BODIES = { 'PATCH /api/users/{id}': { scopes: ['admin'] }, 'POST /api/users/{id}/password': {} };
  let routes, ids;

  beforeAll(async () => {
    const { paths } = await api(sender, 'GET', '/api/openapi.json');
    routes = Object.entries(paths).flatMap(([path, operations]) =>
      Object.entries(operations).map(([method, { security, requestBody }]) => ({
        method: method.toUpperCase(),
        path,
        security,
        requestBody,
      })),
    );
    const open = routes.filter(({ security }) => security?.length === 0).map(({ path }) => path);
    expect(open.sort()).toEqual(['/api/openapi.json', '/api/session']);
    routes = routes.filter(({ security }) => security?.length !== 0);
    const [user, client] = [await newUser(owner.client), await newOAuthClient(owner.client)];
    await userToken(sender.url, client, user);
    ids = {
      tasks: redacted.id,
      workspaces: owner.workspaceId,
      environments: owner.environmentId,
      keys: sender.id,
      users: user.id,
      'oauth-clients': client.clientId,
      consents: (await api(owner.client, 'GET', '/api/consents')).consents[0].id,
    };
  });

  async function request(client, { method, path, requestBody }, id?) {
    const target = path.replace(/([\w-]+)\/\{\w+\}/, (_, kind) => `${kind}/${id ?? ids[kind]}`);
    expect(target).not.toContain('undefined');
    const { status, body } = await client.http(target, {
      method,
      body: requestBody && (BODIES[`${method} ${path}`] ?? { name: 'Changed' }),
    });
    return { route: `${method} ${path}`, status, body };
  }

  test('refuses no credential, a revoked one and a missing scope', async () => {
    const [noAdmin, noAudit] = [await lacking('admin'), await lacking('audit')];
    const noReader = await newKey(owner.client, ['restore', 'admin']);
    const before = await heads();
    for (const route of routes) {
      for (const client of [sender.as(undefined), revoked])
        expect(await request(client, route)).toMatchObject({ status: 401 });
      // Discovery is for every credential, and the session's routes are for no key.
      if (route.security || `${route.method} ${route.path}` === 'GET /api/workspaces') continue;
      // Everyone has consents of their own, and a key has none.
      if (route.path.startsWith('/api/consents')) {
        const { status, body } = await request(noAdmin, route);
        expect(route.method === 'GET' ? body : status).toEqual(route.method === 'GET' ? { consents: [] } : 404);
        continue;
      }
      const lists = ['/api/tasks', '/api/statistics'].includes(route.path);
      let client = route.path.startsWith('/api/audit') ? noAudit : noAdmin;
      if (lists) client = noReader;
      if (route.path === '/api/principals') client = sender;
      expect(await request(client, route)).toMatchObject({ status: 403 });
    }
    expect(await heads()).toEqual(before);
  });

  test("shows and changes nothing of another organization's", async () => {
    const before = await heads();
    for (const route of routes.filter(({ path }) => path.includes('{')))
      expect(await request(outsider.client, route)).toEqual({
        ...(await request(outsider.client, route, randomUUID())),
        status: 404,
      });
    for (const route of routes.filter(
      ({ method, path, security }) => method === 'GET' && !path.includes('{') && !security,
    )) {
      const text = JSON.stringify(await api(outsider.client, 'GET', route.path));
      // A reference that the outsider sent is its own content.
      for (const id of [owner.organizationId, paused.id, ...Object.values(ids).filter((each) => each !== redacted.id)])
        expect(text).not.toContain(id);
    }
    const discover = async (id) => (await outsider.client.http(`/api/workspaces?organizationId=${id}`)).body;
    expect(await discover(owner.organizationId)).toEqual({
      error: { ...(await discover(randomUUID())).error, code: 404 },
    });
    expect(await heads()).toEqual(before);
    expect(routes.map(({ path }) => path)).toContain(`${CLIENTS}/{id}`);
  });

  test("gives an admin and auditor without restore no raw value, and keeps the operator's routes from them", async () => {
    const colleague = await lacking('restore');
    for (const route of routes.filter(({ method }) => method === 'GET'))
      expect(JSON.stringify(await request(colleague, route))).not.toContain(RAW);
    await expect(newOrganization(owner.client)).rejects.toThrow(/403/);
    expect((await owner.client.http('/metrics')).status).toBe(403);
  });
});

// Every A2A operation on every binding, behind one way to call it: `(client, operation, arguments) => {code, body}`.
import * as a2a from '@a2a-js/sdk';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import { credentials, makeGenericClientConstructor, Metadata } from '@grpc/grpc-js';
import { randomUUID } from 'node:crypto';

const HOOK_URL = 'https://hooks.example.com/a2a';

const message = ({ id, contextId, referenceTaskIds }) => ({
  messageId: randomUUID(),
  taskId: id,
  contextId,
  referenceTaskIds,
});

const v03Send = (args) => ({
  message: { ...message(args), role: 'user', parts: [{ kind: 'text', text: args.text }] },
  metadata: args.metadata,
  configuration: { blocking: true },
});
const v03Hook = ({ id, hook }) => ({ id, pushNotificationConfigId: hook });

const V03 = {
  send: ['message/send', v03Send],
  stream: ['message/stream', v03Send],
  get: ['tasks/get', ({ id }) => ({ id })],
  cancel: ['tasks/cancel', ({ id }) => ({ id })],
  subscribe: ['tasks/resubscribe', ({ id }) => ({ id, historyLength: 10 })],
  setWebhook: [
    'tasks/pushNotificationConfig/set',
    ({ id, hook }) => ({ taskId: id, pushNotificationConfig: { id: hook, url: HOOK_URL } }),
  ],
  getWebhook: ['tasks/pushNotificationConfig/get', v03Hook],
  listWebhooks: ['tasks/pushNotificationConfig/list', v03Hook],
  deleteWebhook: ['tasks/pushNotificationConfig/delete', v03Hook],
  extendedCard: ['agent/getAuthenticatedExtendedCard', () => ({})],
};

const HANDOFF = { ...V03, list: ['gradial/tasks/list', ({ cursor }) => ({ cursor, historyLength: 10 })] };

const v1Send = (args) => ({
  message: { ...message(args), role: 'ROLE_USER', parts: [{ text: args.text }] },
  metadata: args.metadata,
});
const v1Hook = ({ id, hook }) => ({ taskId: id, id: hook });
const v1List = ({ cursor = '', contextId = '' }) => ({
  pageToken: cursor,
  contextId,
  historyLength: 10,
  includeArtifacts: true,
});
const HOOKS = 'tasks/{taskId}/pushNotificationConfigs';

const V1 = {
  send: ['SendMessage', v1Send, 'POST message:send'],
  stream: ['SendStreamingMessage', v1Send, 'POST message:stream'],
  get: ['GetTask', ({ id }) => ({ id }), 'GET tasks/{id}'],
  list: ['ListTasks', v1List, 'GET tasks'],
  cancel: ['CancelTask', ({ id }) => ({ id }), 'POST tasks/{id}:cancel'],
  subscribe: ['SubscribeToTask', ({ id }) => ({ id }), 'POST tasks/{id}:subscribe'],
  setWebhook: ['CreateTaskPushNotificationConfig', (args) => ({ ...v1Hook(args), url: HOOK_URL }), `POST ${HOOKS}`],
  getWebhook: ['GetTaskPushNotificationConfig', v1Hook, `GET ${HOOKS}/{id}`],
  listWebhooks: ['ListTaskPushNotificationConfigs', ({ id }) => ({ taskId: id }), `GET ${HOOKS}`],
  deleteWebhook: ['DeleteTaskPushNotificationConfig', v1Hook, `DELETE ${HOOKS}/{id}`],
  extendedCard: ['GetExtendedAgentCard', () => ({}), 'GET extendedAgentCard'],
};

/** Of a stream, only the first event is read. */
async function outcomeOf(response) {
  let text = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream()))
    if ((text += chunk).includes('\n\n')) break;
  const body = JSON.parse(/^data: (.*)/m.exec(text)?.[1] ?? text);
  return { code: body.error ? (body.error.data ?? body.error.details)[0].reason : 'OK', body };
}

const jsonRpc = (path, version, table) => ({
  table,
  async call(client, operation, args) {
    const [method, params] = table[operation];
    const body = { jsonrpc: '2.0', id: 1, method, params: params(args) };
    return outcomeOf(await client.fetch(path, { body, headers: { 'a2a-version': version } }));
  },
});

const rest = {
  table: V1,
  async call(client, operation, args) {
    const params = V1[operation][1](args);
    const [method, route] = V1[operation][2].replace(/\{(\w+)\}/g, (_, name) => params[name]).split(' ');
    const [query, body] = method === 'POST' ? ['', params] : [`?${new URLSearchParams(params)}`];
    return outcomeOf(await client.fetch(`/a2a/v1/${route}${query}`, { method, body }));
  },
};

const GRPC_CODES = { 3: 'INVALID_PARAMS', 5: 'TASK_NOT_FOUND', 7: 'PERMISSION_DENIED', 16: 'UNAUTHENTICATED' };
const GRPC_REQUESTS = { stream: a2a.SendMessageRequest, setWebhook: a2a.TaskPushNotificationConfig };

function grpc(port) {
  const Stub = makeGenericClientConstructor(A2AService, 'A2AService');
  const stub = new Stub(`127.0.0.1:${port}`, credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });
  const call = (client, operation, args) =>
    new Promise((resolve) => {
      const [method, params] = V1[operation];
      const name = method[0].toLowerCase() + method.slice(1);
      const request = (GRPC_REQUESTS[operation] ?? a2a[`${method}Request`]).fromJSON(params(args));
      const metadata = Metadata.fromHttp2Headers(client.key ? { authorization: `Bearer ${client.key}` } : {});
      const done = (error, body?) =>
        resolve(error ? { code: GRPC_CODES[error.code] ?? error.code, body: error.details } : { code: 'OK', body });
      if (!A2AService[name].responseStream) return void stub[name](request, metadata, done);
      const stream = stub[name](request, metadata).on('error', done);
      stream.once('data', (first) => (done(null, first), stream.cancel()));
    });
  return { table: V1, call, close: () => stub.close() };
}

export const bindingsOn = (grpcPort) => ({
  'JSON-RPC 0.3': jsonRpc('/a2a', '0.3', V03),
  'JSON-RPC 1.0': jsonRpc('/a2a', '1.0', V1),
  'hand-off': jsonRpc('/rest/a2a', '0.3', HANDOFF),
  REST: rest,
  gRPC: grpc(grpcPort),
});

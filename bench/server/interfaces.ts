// Each operation on each binding, each size of text, and the command line.
import { SendMessageRequest } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { GrpcTransportFactory } from '@a2a-js/sdk/client/grpc';
import { collect, sendParams } from '../../test/support/client';
import { API_KEY, freePort, Installation } from '../../test/support/installation';
import { startReceiver } from '../../test/support/receiver';
import { inParallel, until } from '../../test/support/until';
import { connect, drive, round, sentence, timed, v1Send } from './load';

const SECONDS = 3;
const CONNECTIONS = 32;

export async function run() {
  const installation = new Installation({
    MAX_REQUESTS_PER_SECOND: 1_000_000,
    EGRESS_ALLOW: '127.0.0.1',
    GRPC_PORT: await freePort(),
  });
  try {
    const { url } = await installation.start();
    const client = connect(url, API_KEY, CONNECTIONS);
    await drive(CONNECTIONS, 10, () => client.call('SendMessage', v1Send(redact())));
    console.table(await bindings(url, client));
    console.table(await sizes(client));
    console.table([await webhooks(client)]);
    console.table(await commands(installation));
    await client.close();
  } finally {
    await installation.remove();
  }
}

const redact = () => `/redact ${sentence()}`;

async function bindings(url, client) {
  const { id } = (await client.call('SendMessage', v1Send(redact()))).task;
  const grpc = await new ClientFactory({ transports: [new GrpcTransportFactory()] }).createFromUrl(url);
  const auth = { serviceParameters: { 'x-api-key': API_KEY } };
  const rpc = (version, method, params) =>
    client.request('/a2a', 'POST', { jsonrpc: '2.0', id: 1, method, params }, { 'a2a-version': version });
  const rest = (method, path, body?) => client.request(`/a2a/v1/${path}`, method, body);
  const operations = {
    'JSON-RPC 1.0': {
      send: () => rpc('1.0', 'SendMessage', v1Send(redact())),
      stream: () => rpc('1.0', 'SendStreamingMessage', v1Send(redact())),
      get: () => rpc('1.0', 'GetTask', { id }),
      list: () => rpc('1.0', 'ListTasks', {}),
    },
    'JSON-RPC 0.3': {
      send: () => rpc('0.3', 'message/send', sendParams(redact())),
      stream: () => rpc('0.3', 'message/stream', sendParams(redact())),
      get: () => rpc('0.3', 'tasks/get', { id }),
    },
    REST: {
      send: () => rest('POST', 'message:send', v1Send(redact())),
      stream: () => rest('POST', 'message:stream', v1Send(redact())),
      get: () => rest('GET', `tasks/${id}`),
      list: () => rest('GET', 'tasks'),
    },
    gRPC: {
      send: () => grpc.sendMessage(SendMessageRequest.fromJSON(v1Send(redact())), auth),
      stream: () => collect(grpc.sendMessageStream(SendMessageRequest.fromJSON(v1Send(redact())), auth)),
      get: () => grpc.getTask({ tenant: '', id }, auth),
      list: () => grpc.listTasks({ tenant: '', contextId: '', status: 0, pageToken: '' }, auth),
    },
  };
  const rows = {};
  for (const [binding, calls] of Object.entries(operations)) {
    for (const [name, call] of Object.entries(calls)) {
      const checked = async () => {
        const reply = await call();
        if (typeof reply === 'string' && !/completed/i.test(reply)) throw new Error(`${binding} ${name}: ${reply}`);
      };
      await drive(CONNECTIONS, 1, checked);
      (rows[binding] ??= {})[`${name}/s`] = (await drive(CONNECTIONS, SECONDS, checked)).perSecond;
    }
  }
  return rows;
}

async function sizes(client) {
  const rows = [];
  for (const characters of [100, 1000, 10_000, 100_000, 500_000]) {
    const send = () => {
      let text = redact();
      while (text.length < characters) text += ` ${sentence()}`;
      return client.call('SendMessage', v1Send(text.slice(0, characters)));
    };
    await send();
    const { medianMs } = await drive(1, SECONDS, send);
    rows.push({ characters, medianMs, 'ms for 1,000': round((1000 * medianMs) / characters) });
  }
  return rows;
}

async function webhooks(client) {
  const tasks = 2000;
  const receiver = await startReceiver();
  const seconds = await timed(async () => {
    await inParallel(tasks, CONNECTIONS, () =>
      client.call('SendMessage', v1Send(redact(), { taskPushNotificationConfig: { url: receiver.url } })),
    );
    await until(() => receiver.received.length >= 4 * tasks, 120_000);
  });
  receiver.close();
  return { 'tasks with a webhook/s': round(tasks / seconds), 'deliveries/s': round((4 * tasks) / seconds) };
}

async function commands(installation) {
  const rows = {};
  for (const args of [['--version'], ['redact'], ['org', 'list']]) {
    rows[`blotter ${args.join(' ')}`] = { seconds: await timed(() => installation.cli(args, { input: sentence() })) };
  }
  return rows;
}

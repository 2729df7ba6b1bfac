import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const WORK_MS = 100;

/**
 * A downstream agent that echoes after a moment. It knows a repeated message by its id, as A2A asks, so a second task
 * for one text shows that the text was handed on twice.
 */
export async function startAgent() {
  const tasks = new Map();
  const show = (id) => {
    const { text, doneAt, canceled } = tasks.get(id);
    const state = canceled ? 'CANCELED' : Date.now() < doneAt ? 'WORKING' : 'COMPLETED';
    const artifacts = state === 'COMPLETED' ? [{ artifactId: 'echo', parts: [{ text }] }] : [];
    return { id, contextId: id, status: { state: `TASK_STATE_${state}` }, artifacts };
  };
  const methods = {
    SendMessage({ message: { messageId, parts } }) {
      if (!tasks.has(messageId)) tasks.set(messageId, { text: parts[0].text, doneAt: Date.now() + WORK_MS });
      return { task: show(messageId) };
    },
    GetTask: ({ id }) => show(id),
    CancelTask({ id }) {
      tasks.get(id).canceled = true;
      return show(id);
    },
  };
  const card = () => ({
    name: 'Echo',
    supportedInterfaces: [{ url: `${agent.url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: {},
    skills: [],
  });
  const answer = ({ id, method, params }) => ({ jsonrpc: '2.0', id, result: methods[method](params) });
  const server = createServer(async (request, response) => {
    // A worker that is killed leaves its request cut short.
    const body = request.method === 'GET' ? card() : await json(request).then(answer, () => undefined);
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const agent = {
    url: `http://127.0.0.1:${server.address().port}`,
    texts: () => [...tasks.values()].map(({ text }) => text),
    close: () => server.close().closeAllConnections(),
  };
  return agent;
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const saying = (text) => ({ kind: 'message', messageId: text, role: 'agent', parts: [{ kind: 'text', text }] });

/** The task that the scripted agent works on, in the JSON of 0.3. */
export const taskIn = (state, text?, timestamp = '2026-01-01T00:00:00Z') => ({
  kind: 'task',
  id: 'their-task',
  contextId: 'their-context',
  status: { state, timestamp, message: text && saying(text) },
});

/**
 * An agent of version 0.3 with a card at each path. It answers each call with the next of its method's replies, and then
 * repeats the last. A reply is a result, or a function that writes the response. `routes` take over whole paths.
 */
export async function startScriptedAgent() {
  const agent = { url: '', replies: {}, routes: {}, calls: [], close: () => server.close().closeAllConnections() };
  const server = createServer(async (request, response) => {
    if (agent.routes[request.url]) return agent.routes[request.url](response);
    const answer = (body) => response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
    if (request.method === 'GET') {
      const url = agent.url + request.url.replace('.well-known/agent-card.json', 'rpc');
      const modes = { defaultInputModes: [], defaultOutputModes: [] };
      const about = { name: 'Scripted', description: 'a', version: '1', capabilities: {}, skills: [] };
      return answer({ ...about, ...modes, protocolVersion: '0.3.0', url });
    }
    const { id, method, params } = await json(request);
    agent.calls.push({ path: request.url, method, params, authorization: request.headers.authorization });
    const replies = agent.replies[method];
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    return typeof reply === 'function' ? reply(response, id) : answer({ jsonrpc: '2.0', id, result: reply });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  agent.url = `http://127.0.0.1:${server.address().port}`;
  return agent;
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const USAGE = { prompt_tokens: 3, completion_tokens: 5, total_tokens: 8 };
const ENVELOPE = { id: 'chatcmpl-1', created: 1, model: 'small' };

export const chunkOf = (delta, { index = 0, finish = null } = {}) => ({
  ...ENVELOPE,
  object: 'chat.completion.chunk',
  choices: [{ index, delta, finish_reason: finish }],
});
export const eventOf = (data) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`;
export const beginStream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
export const sendJson = (response, body, status = 200, headers = {}) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

export function sendMessage(response, message) {
  const choices = [{ index: 0, message: { role: 'assistant', ...message }, finish_reason: 'stop' }];
  sendJson(response, { ...ENVELOPE, object: 'chat.completion', choices, usage: USAGE });
}

/** Says the last message again. */
export const echo = (response, { messages }) => sendMessage(response, { content: messages.at(-1).content });

/** An OpenAI-compatible server on loopback. It keeps what it is sent, and answers with `answer(response, body)`. */
export async function startProvider() {
  const provider = { answer: echo, seen: [], url: '', close: () => server.close().closeAllConnections() };
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const body = raw ? JSON.parse(raw) : undefined;
    provider.seen.push({ url: request.url, headers: request.headers, raw, body, response });
    provider.answer(response, body);
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  provider.url = `http://127.0.0.1:${server.address().port}/v1`;
  return provider;
}

import { randomUUID } from 'node:crypto';
import { until } from './until';

export const text = (value) => ({ kind: 'text', text: value });
export const data = (value) => ({ kind: 'data', data: value });
export const inlineFile = (name, content, mimeType?) => ({
  kind: 'file',
  file: { name, mimeType, bytes: Buffer.from(content).toString('base64') },
});

/** The params of a 0.3 send. Fields that are not the params' own go into the message. */
export function sendParams(parts, { configuration, metadata, ...message } = {}) {
  const list = [parts].flat().map((part) => (typeof part === 'string' ? text(part) : part));
  return { message: { messageId: randomUUID(), role: 'user', parts: list, ...message }, configuration, metadata };
}

export const NO_WAIT = { configuration: { blocking: false } };
export const WAIT = { configuration: { blocking: true } };

export const firstText = (task) => task.artifacts[0].parts[0].text;

/** A plain JSON-RPC 0.3 client, with no library between the test and the wire. */
export class Client {
  constructor(
    readonly url,
    readonly key,
    readonly path = '/a2a',
  ) {}

  as(key) {
    return new Client(this.url, key, this.path);
  }

  at(path) {
    return new Client(this.url, this.key, path);
  }

  fetch(path, { method, body, headers, signal } = {}) {
    return fetch(this.url + path, {
      method: method ?? (body === undefined ? 'GET' : 'POST'),
      headers: {
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(this.key && { 'x-api-key': this.key }),
        ...headers,
      },
      body: typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body,
      signal,
    });
  }

  async http(path, options?) {
    const response = await this.fetch(path, options);
    const raw = await response.text();
    const body = response.headers.get('content-type')?.match(/[/+]json/) && raw ? JSON.parse(raw) : raw;
    return { status: response.status, headers: response.headers, body };
  }

  /** The whole reply, with its HTTP status. */
  async rpc(method, params, headers?) {
    const { status, body } = await this.http(this.path, { body: { jsonrpc: '2.0', id: 1, method, params }, headers });
    return { status, ...body };
  }

  async call(method, params, headers?) {
    const { result, error } = await this.rpc(method, params, headers);
    if (error) throw Object.assign(new Error(`${error.code} ${error.message}`), { code: error.code });
    return result;
  }

  send(parts, options?) {
    return this.call('message/send', sendParams(parts, options));
  }

  get(id, historyLength?) {
    return this.call('tasks/get', { id, historyLength });
  }

  cancel(id) {
    return this.call('tasks/cancel', { id });
  }

  /** The task, once it is in one of the states, or else no longer running. */
  settled(id, states = ['completed', 'failed', 'canceled', 'rejected', 'input-required', 'auth-required']) {
    return until(async () => {
      const task = await this.get(id);
      return states.includes(task.status.state) && task;
    });
  }

  /** Yields `{id, result, error}` for each server-sent event. */
  async *stream(method, params, headers?) {
    const response = await this.fetch(this.path, { body: { jsonrpc: '2.0', id: 1, method, params }, headers });
    if (response.headers.get('content-type') !== 'text/event-stream') return yield await response.json();
    let pending = '';
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      const blocks = (pending + chunk).split('\n\n');
      pending = blocks.pop();
      for (const block of blocks) {
        const json = /^data: (.*)/m.exec(block)?.[1];
        yield json ? { ...JSON.parse(json), id: /^id: (.*)/m.exec(block)?.[1] } : { comment: block };
      }
    }
  }
}

export async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

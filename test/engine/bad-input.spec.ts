import fc from 'fast-check';
import { data, firstText, inlineFile, sendParams, text } from '../support/client';
import { Installation } from '../support/installation';
import { times } from '../support/until';

const installation = new Installation();
let client;
beforeAll(async () => ({ client } = await installation.start()));
afterAll(() => installation.remove());

const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`);

it.each([
  ['', -32700, 'not valid JSON'],
  ['{"jsonrpc": "2.0", "id": 1,', -32700, 'not valid JSON'],
  [Buffer.from([0x22, 0xff, 0x22]), -32700, 'not UTF-8'],
  ['null', -32600, 'one JSON-RPC request'],
  ['[]', -32600, 'batch'],
  ['['.repeat(200_000) + ']'.repeat(200_000), -32600, '64 levels'],
  [{ id: 1, method: 'tasks/get' }, -32600, 'jsonrpc'],
  [{ jsonrpc: '2.0', id: {}, method: 'tasks/get' }, -32600, 'id must be'],
  [{ jsonrpc: '2.0', id: 1 }, -32600, 'method'],
  [{ jsonrpc: '2.0', id: 1, method: 'constructor' }, -32601, 'message/send'],
  [{ jsonrpc: '2.0', id: 1, method: 'SendMessage' }, -32601, 'A2A-Version: 1.0'],
  [{ jsonrpc: '2.0', id: 1, method: 'tasks/get' }, -32602, 'params must be an object'],
  [{ jsonrpc: '2.0', id: 1, method: 'tasks/get', params: { id: '\u0000' } }, -32001, 'Task not found'],
])('answers bad body %# with its error', async (body, code, cause) => {
  expect((await client.http('/a2a', { body })).body.error).toMatchObject({
    code,
    message: expect.stringContaining(cause),
  });
});

it.each([
  [[], {}, 'message.parts must hold at least one part'],
  ['a', { role: 'agent' }, 'message.role must be "user"'],
  ['a', { messageId: '' }, 'message.messageId must be a string'],
  ['a', { messageId: 7 }, 'message.messageId must be a string'],
  ['a', { referenceTaskIds: [1] }, 'message.referenceTaskIds'],
  [[null], {}, 'message.parts[0] must be an object'],
  [[{ kind: 'text' }], {}, 'message.parts[0].text is required'],
  [[text('a'), { kind: 'text', text: 1 }], {}, 'message.parts[1].text must be a string'],
  [[{ kind: 'video' }], {}, 'message.parts[0].kind must be one of'],
  [[{ kind: 'file', file: {} }], {}, 'either uri or bytes'],
  [[{ kind: 'file', file: { bytes: 'data:text/plain;base64,QQ==' } }], {}, 'base64'],
  [times(26, () => inlineFile('a.txt', 'a')), {}, 'more than 25 files'],
  ['x'.repeat(500_001), {}, 'longer than 500000 characters'],
  ['a', { configuration: { historyLength: -1 } }, 'configuration.historyLength'],
  ['a', { configuration: { blocking: 'yes' } }, 'configuration.blocking'],
  ['a', { metadata: { blotter: { skill: 'nothing' } } }, 'names no skill'],
  ['a', { metadata: { blotter: { polcy: {} } } }, 'metadata.blotter.polcy is unknown'],
  ['a', { metadata: { blotter: { policy: { action: 'hide' } } } }, 'metadata.blotter.policy.action'],
  ['a', { metadata: { blotter: { environmentId: '\u0000' } } }, 'environmentId names no environment'],
])('names the field of bad send %#', async (parts, options, cause) => {
  expect((await client.rpc('message/send', sendParams(parts, options))).error).toMatchObject({
    code: -32602,
    message: expect.stringContaining(cause),
  });
});

it.each([undefined, 'wrong'])('refuses the key %s', async (key) => {
  const { status, error } = await client.as(key).rpc('tasks/get', { id: 'a' });
  expect([status, error.message]).toEqual([
    401,
    expect.stringContaining('Unauthorized: API key or OAuth token required'),
  ]);
});

it('refuses an oversized body in JSON', async () => {
  const { status, body } = await client.http('/a2a', { body: `"${'x'.repeat(17 << 20)}"` });
  expect([status, body.error.message]).toEqual([413, expect.stringContaining('larger than 16777216 bytes')]);
});

it('takes JSON of 64 levels and no more', async () => {
  // The envelope, the params, the message, its parts and the part are five of them.
  expect((await client.send(['/redact', data(nested(59))])).artifacts[0].parts[0].data).toEqual(nested(59));
  await expect(client.send(['/redact', data(nested(60))])).rejects.toThrow('64 levels');
});

it.each(['\u0000', '\ud83d', '\udc00'])('keeps %j wherever it stands', async (odd) => {
  const task = await client.send([`/redact a${odd} ana@example.com`, data({ [odd]: odd })], {
    messageId: odd,
    contextId: odd,
    metadata: { blotter: { title: odd } },
  });
  expect(firstText(task).startsWith(`a${odd} [EMAIL_ADDRESS_`)).toBe(true);
  expect(await client.get(task.id)).toMatchObject({
    contextId: odd,
    history: [{ messageId: odd }],
    artifacts: [{}, { parts: [{ data: { [odd]: odd } }, {}] }],
  });
});

it('never answers with an internal error or leaves a task running, whatever stands in a field', async () => {
  const paths = [
    'message',
    'message.parts',
    'message.parts.0',
    'message.parts.0.text',
    'message.parts.1.data',
    'message.taskId',
    'message.contextId',
    'message.metadata',
    'message.extensions',
    'message.referenceTaskIds',
    'configuration',
    'configuration.pushNotificationConfig',
    'metadata',
    'metadata.blotter',
    'metadata.blotter.policy',
    'metadata.blotter.title',
  ];
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...paths),
      fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }),
      async (path, value) => {
        const params = sendParams(['/redact a', data({})], { configuration: {}, metadata: { blotter: {} } });
        const keys = path.split('.');
        keys.slice(0, -1).reduce((holder, key) => holder[key], params)[keys.at(-1)] = value;
        const { result, error } = await client.rpc('message/send', params);
        expect(['completed', 'input-required', -32602, -32001]).toContain(result?.status.state ?? error.code);
      },
    ),
    { seed: 1, numRuns: 400 },
  );
});

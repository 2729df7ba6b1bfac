import fc from 'fast-check';
import OpenAI from 'openai';
import { makePdf, selectableText, showing } from '../../libs/documents/test/pdf-files';
import { api, newKey, newOrganization } from '../access/support';
import { collect } from '../support/client';
import { API_KEY, freePort, Installation } from '../support/installation';
import { leakFinder } from '../support/leaks';
import { beginStream, chunkOf, echo, eventOf, sendJson, sendMessage, startProvider, USAGE } from '../support/provider';
import { times, until } from '../support/until';

const PROVIDER_KEY = 'sk-the-providers-own-key';
const SENTENCE = 'Please write to Maria Gonzalez at maria.gonzalez@example.com.';
const TOKEN = /\[[A-Z_]+_[0-9a-z]{12}\]/g;

const installation = new Installation({ EGRESS_ALLOW: '127.0.0.1', MAX_LLM_CALLS: 6 });
let provider, admin, openai;

const clientOf = (apiKey, environmentId?, url = admin.url) =>
  new OpenAI({
    baseURL: `${url}/openai/v1`,
    apiKey,
    maxRetries: 0,
    defaultHeaders: { 'x-blotter-environment': environmentId },
  });
const asking = (content, more?) => ({ model: 'small', messages: [{ role: 'user', content }], ...more });
const ask = (content, client = openai) => client.chat.completions.create(asking(content));
const lastSeen = () => provider.seen.at(-1);
const seenText = () => lastSeen().body.messages[0].content;
const failureOf = (call) =>
  call.then(
    () => undefined,
    (error) => error,
  );

async function tenant(settings?) {
  const { client, apiKey, environmentId, workspaceId } = await newOrganization(admin);
  const llm = { url: provider.url, token: PROVIDER_KEY };
  await api(client, 'PATCH', `/api/environments/${environmentId}`, { llm, ...settings });
  return { client, apiKey, workspaceId, openai: clientOf(apiKey) };
}

beforeAll(async () => {
  provider = await startProvider();
  admin = (await installation.start()).client;
  const [{ environments }] = (await api(admin, 'GET', '/api/workspaces')).workspaces;
  const llm = { url: `${provider.url}/?api-version=1`, token: PROVIDER_KEY };
  await api(admin, 'PATCH', `/api/environments/${environments[0].id}`, { llm });
  openai = clientOf(API_KEY);
});
beforeEach(() => Object.assign(provider, { answer: echo, seen: [] }));
afterAll(async () => {
  provider.close();
  await installation.remove();
});

test('the provider sees tokens, the caller sees values, and the task shows what was sent', async () => {
  const finder = await leakFinder(installation);
  const { data, response } = await ask(SENTENCE).withResponse();
  expect([data.choices[0].message.content, data.usage]).toEqual([SENTENCE, USAGE]);
  expect(seenText()).toMatch(/^Please write to \[PERSON_\w+\] at \[EMAIL_ADDRESS_\w+\]\.$/);
  expect(lastSeen()).toMatchObject({
    url: '/v1/chat/completions?api-version=1',
    headers: { authorization: `Bearer ${PROVIDER_KEY}` },
  });

  const id = response.headers.get('x-blotter-task-id');
  const task = await (await newKey(admin)).get(id);
  expect(task.artifacts[0].parts[0].data).toEqual(lastSeen().body);
  expect(JSON.stringify(task)).not.toMatch(/gonzalez/i);
  const { events } = await api(admin, 'GET', `/api/audit/tasks/${id}/events`);
  expect(JSON.stringify(events)).toMatch(/openai\/chat.*"EMAIL_ADDRESS":1.*task\.completed/);
  expect(
    (
      await admin.rpc('message/send', {
        message: { messageId: 'm', taskId: id, role: 'user', parts: [{ kind: 'text', text: 'a' }] },
      })
    ).error.code,
  ).toBe(-32004);
  expect(await finder.find(['maria.gonzalez@example.com', PROVIDER_KEY]).finally(finder.close)).toEqual([]);
});

test('values are planted in every field of a request, and the provider sees none', async () => {
  let count = 0;
  const v = () => `planted.${++count}@example.com`;
  const more = () => ({ unknown: v(), [v()]: [{ deep: v() }] });
  const call = () => ({ name: 'send_mail', arguments: JSON.stringify({ to: v() }), ...more() });
  const parameters = { type: 'object', properties: { email: { type: 'string', description: 'Such as Acme' } } };
  const definition = () => ({ name: 'send_mail', description: `Writes as ${v()}`, parameters, ...more() });
  const parts = () => [{ type: 'text', text: v(), ...more() }];
  const numbers =
    'max_tokens max_completion_tokens n seed temperature top_p top_logprobs frequency_penalty presence_penalty';
  const others =
    'user safety_identifier prompt_cache_key reasoning_effort service_tier verbosity store logprobs function_call';
  const body = {
    ...Object.fromEntries(`${numbers} ${others}`.split(' ').map((name) => [name, v()])),
    model: 'ft:small:acme:9876543210',
    messages: [
      ...['system', 'developer', 'user', v()].flatMap((role) => [
        { role, content: v(), name: v(), ...more() },
        { role, content: parts() },
      ]),
      {
        role: 'assistant',
        content: [{ type: 'refusal', refusal: v() }],
        ...{ name: v(), refusal: v(), reasoning: v(), reasoning_content: v() },
        reasoning_details: [{ type: 'reasoning.text', text: v(), signature: 'EqQBCkYIBxgCKkD3k9x2m7qa0dZr81' }],
        function_call: call(),
        audio: { id: 'audio_1', transcript: v() },
        tool_calls: [
          { id: 'call_4155550142', type: 'function', function: call(), ...more() },
          { id: 'call_2', type: 'custom', custom: { name: 'shell', input: v() } },
        ],
      },
      { role: 'tool', tool_call_id: 'call_4155550142', content: JSON.stringify({ found: [v()] }) },
      { role: 'function', name: 'send_mail', content: parts() },
      { role: 'user', content: { text: v() } },
    ],
    tools: [{ type: 'function', function: definition(), ...more() }],
    functions: [definition()],
    tool_choice: { type: 'function', function: { name: 'send_mail' }, ...more() },
    response_format: { type: 'json_schema', json_schema: { name: 'mail', description: v(), schema: parameters } },
    prediction: { type: 'content', content: parts() },
    audio: { voice: v(), format: v() },
    modalities: [v()],
    stop: [v()],
    logit_bias: { [v()]: 1 },
    metadata: { ...more(), phone: 4155550199 },
    stream_options: more(),
    web_search_options: { user_location: { type: 'approximate', approximate: { city: v() } } },
    ...more(),
  };
  provider.answer = (response) => sendMessage(response, { content: 'Done' });
  await openai.chat.completions.create(body, {
    headers: { 'x-user': v(), 'openai-project': v() },
    query: { who: v() },
  });

  const { url, headers, raw, body: seen } = lastSeen();
  expect(JSON.stringify([url, headers, raw])).not.toMatch(/planted|example|4155550199|blt_/);
  expect(new Set(raw.match(/_[0-9a-z]{12}\b/g)).size).toBeGreaterThanOrEqual(count - 3);
  expect(seen).toMatchObject({
    model: body.model,
    tools: [{ type: 'function', function: { name: 'send_mail', parameters } }],
    response_format: { json_schema: { name: 'mail', schema: parameters } },
  });
  const [assistant, tool] = seen.messages.slice(8);
  expect([assistant.tool_calls[0].id, tool.tool_call_id]).toEqual(['call_4155550142', 'call_4155550142']);
  expect(assistant.reasoning_details[0].signature).toBe('EqQBCkYIBxgCKkD3k9x2m7qa0dZr81');
  expect(JSON.parse(assistant.tool_calls[0].function.arguments).to).toMatch(TOKEN);
});

test('a request without personal data arrives as it was, with the options of other providers', async () => {
  const body = asking('/redact is a command. How does Kubernetes restart a pod in Paris on Monday?', {
    ...{ seed: 4155550142, max_tokens: 100000, logit_bias: { 50256: -100 }, stop: ['\n\n', '<|im_end|>'] },
    ...{ top_k: 40, min_p: 0.05, max_new_tokens: 16384, stop_token_ids: [128001, 128009], id_slot: 1 },
    thinking: { type: 'enabled', budget_tokens: 10000 },
    chat_template_kwargs: { enable_thinking: false },
    provider: { order: ['anthropic', 'together'], allow_fallbacks: true },
    stream_options: { include_usage: true },
    prompt_cache_retention: '24h',
  });
  await openai.chat.completions.create(body);
  expect(lastSeen().body).toEqual(body);
});

test("an end user's id and name are replaced whatever they look like, and the name stays a valid one", async () => {
  await openai.chat.completions.create({
    model: 'small',
    user: 'u1',
    messages: [{ role: 'user', name: 'sky', content: 'Hi' }],
  });
  const { user, messages } = lastSeen().body;
  expect([user, messages[0].name]).toEqual([expect.stringMatching(TOKEN), expect.stringMatching(/^[A-Z_]+_\w{12}$/)]);
});

test('a value keeps its token for a principal, and nobody else gets it restored', async () => {
  await ask(SENTENCE);
  const first = seenText();
  await openai.chat.completions.create({
    model: 'small',
    messages: [SENTENCE, 'Done. '.repeat(2000), 'And Maria Gonzalez?'].map((content) => ({ role: 'user', content })),
  });
  expect([seenText(), lastSeen().body.messages[2].content]).toEqual([first, `And ${first.match(TOKEN)[0]}?`]);

  const colleague = clientOf((await newKey(admin)).key);
  await ask(SENTENCE, colleague);
  expect(seenText()).not.toContain(first.match(TOKEN)[0]);
  for (const client of [colleague, openai]) expect((await ask(first, client)).choices[0].message.content).toBe(first);
});

test('a restored value that comes back without the words that gave it away gets its token again', async () => {
  const call = { id: 'call_1', type: 'function', function: { name: 'look', arguments: '{"q":"847","n":847}' } };
  const messages = [
    { role: 'user', content: 'My CVV: 847' },
    { role: 'assistant', content: 'I see 847 there.', tool_calls: [call] },
  ];
  await openai.chat.completions.create({ model: 'small', messages });
  const [token] = seenText().match(TOKEN);
  const { content, tool_calls: calls } = lastSeen().body.messages[1];
  expect([content, JSON.parse(calls[0].function.arguments)]).toEqual([`I see ${token} there.`, { q: token, n: 847 }]);
});

test('a restored value to which the model added an ending gets its token again', async () => {
  const messages = [
    { role: 'user', content: 'My username: skyfox' },
    { role: 'assistant', content: 'Try skyfox2 instead, or ask skyfoxs team.' },
  ];
  await openai.chat.completions.create({ model: 'small', messages });
  expect(lastSeen().raw).not.toContain('skyfox');
});

test('a stream that opens ever more fields is ended', async () => {
  provider.answer = (response) => {
    const fields = (from) => times(500, () => ({ index: from++, function: { arguments: '' } }));
    beginStream(response).end([0, 500].map((from) => eventOf(chunkOf({ tool_calls: fields(from) }))).join(''));
  };
  const stream = await openai.chat.completions.create(asking(SENTENCE, { stream: true }));
  await expect(collect(stream)).rejects.toThrow(/too many unfinished/);
});

test('the official client gets whole values, wherever the tokens and the bytes of a stream are cut', async () => {
  const said = 'Señora Maria Gonzalez has the password: a"b\\c9!x';
  const sizes = fc.array(fc.integer({ min: 1, max: 25 }), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(sizes, async (sizes) => {
      const cut = (whole) => {
        const pieces = [];
        for (let at = 0; at < whole.length; at += pieces.at(-1).length)
          pieces.push(whole.slice(at, at + sizes[pieces.length % sizes.length]));
        return pieces;
      };
      provider.answer = (response, { messages: [{ content }] }) => {
        const call = (fields) => ({ tool_calls: [{ index: 0, ...fields }] });
        const deltas = [
          { role: 'assistant' },
          ...cut(content).map((piece) => ({ content: piece })),
          call({ id: 'call_A', type: 'function', function: { name: 'note', arguments: '' } }),
          ...cut(JSON.stringify({ content })).map((piece) => call({ function: { arguments: piece } })),
        ];
        const chunks = [
          ...deltas.flatMap((delta) => [0, 1].map((index) => chunkOf(delta, { index }))),
          ...[0, 1].map((index) => chunkOf({}, { index, finish: 'tool_calls' })),
          { ...chunkOf({}), choices: [], usage: USAGE },
        ];
        beginStream(response);
        for (const bytes of cut(Buffer.from([...chunks, '[DONE]'].map(eventOf).join('')))) response.write(bytes);
        response.end();
      };
      const { choices, usage } = await openai.chat.completions.stream(asking(said, { n: 2 })).finalChatCompletion();
      expect([seenText().match(TOKEN).length, choices.length, usage]).toEqual([2, 2, USAGE]);
      for (const { message } of choices)
        expect([message.content, JSON.parse(message.tool_calls[0].function.arguments)]).toEqual([
          said,
          { content: said },
        ]);
    }),
    { seed: 18, numRuns: 10 },
  );
});

test('a stream is passed on as it comes, and a caller that hangs up ends the call', async () => {
  provider.answer = (response, { messages }) =>
    beginStream(response).write(eventOf(chunkOf({ content: messages[0].content })));
  for await (const chunk of await openai.chat.completions.create(asking(SENTENCE, { stream: true }))) {
    expect(chunk.choices[0].delta.content).toBe(SENTENCE);
    break;
  }
  await until(() => lastSeen().response.destroyed);
});

test('a stream that breaks off ends in an error', async () => {
  provider.answer = (response) =>
    beginStream(response).write(eventOf(chunkOf({ content: 'Dear' })), () => response.destroy());
  const stream = await openai.chat.completions.create(asking(SENTENCE, { stream: true }));
  await expect(collect(stream)).rejects.toThrow(/call to the provider failed/);
});

test("the provider's errors pass through, restored and without its key", async () => {
  provider.answer = (response, { messages }) =>
    sendJson(response, { error: { message: `${PROVIDER_KEY}: ${messages[0].content}`, code: 'slow_down' } }, 429, {
      'retry-after': '7',
      'set-cookie': 'a=b',
    });
  const { status, code, message, headers } = await failureOf(ask(SENTENCE));
  expect([status, code, message]).toEqual([429, 'slow_down', `429 [llm.token]: ${SENTENCE}`]);
  expect([headers.get('retry-after'), headers.get('set-cookie')]).toEqual(['7', null]);
});

test('a provider that redirects or is not there is a bad gateway', async () => {
  provider.answer = (response) => response.writeHead(307, { location: `${provider.url}/elsewhere` }).end();
  expect(await failureOf(ask('Hi'))).toMatchObject({ status: 502, message: expect.stringMatching(/redirects/) });
  expect(provider.seen).toHaveLength(1);
  const gone = await tenant({ llm: { url: `http://127.0.0.1:${await freePort()}/v1` } });
  expect(await failureOf(ask('Hi', gone.openai))).toMatchObject({
    status: 502,
    message: expect.stringMatching(/ECONNREFUSED/),
  });
});

test('embeddings are of redacted text, and models are listed', async () => {
  provider.answer = (response) => sendJson(response, { object: 'list', data: [{ id: 'small', embedding: [0.5] }] });
  const { data } = await openai.embeddings.create({
    model: 'small',
    input: [SENTENCE, 'Hi'],
    encoding_format: 'float',
  });
  expect([data[0].embedding, lastSeen().body.input]).toEqual([
    [0.5],
    [expect.stringMatching(/^Please write to \[PERSON/), 'Hi'],
  ]);
  expect((await openai.models.list()).data[0].id).toBe('small');
});

test('a file is redacted, with its name', async () => {
  provider.answer = (response) => sendMessage(response, { content: 'Read' });
  const pdf = await makePdf(() => ({ content: showing('Write to maria.gonzalez@example.com today') }));
  const file = { filename: 'Maria Gonzalez.pdf', file_data: `data:application/pdf;base64,${pdf.toString('base64')}` };
  await ask([
    { type: 'text', text: SENTENCE },
    { type: 'file', file },
  ]);
  const { filename, file_data: data } = seenText()[1].file;
  expect(filename).toMatch(/PERSON.*\.pdf$/);
  const shown = await selectableText(Buffer.from(data.replace('data:application/pdf;base64,', ''), 'base64'));
  expect([shown.includes('today'), shown.includes('gonzalez')]).toEqual([true, false]);
});

const picture = (url) => [{ type: 'image_url', image_url: { url } }];
test.each([
  [
    'sound',
    () => ask([{ type: 'input_audio', input_audio: { data: 'AAAA', format: 'wav' } }]),
    400,
    /content\[0\] cannot be inspected/,
  ],
  [
    "a file at the provider's",
    () => ask([{ type: 'file', file: { file_id: 'file-1' } }]),
    400,
    /file_id cannot be inspected/,
  ],
  ['a broken picture', () => ask(picture('data:image/png;base64,AAAA')), 400, /File 1/],
  [
    'a picture over plain HTTP',
    () => ask(picture(`${provider.url}/a.png`)),
    400,
    /content\[0\]\.image_url\.url: it must be an https/,
  ],
  [
    'a file in an unknown field',
    () => openai.chat.completions.create(asking('Hi', { images: ['data:image/png;base64,AAAA'] })),
    400,
    /cannot be inspected/,
  ],
  ['a script that cannot be read', () => ask('اسمي محمد وأعيش في القاهرة مع عائلتي منذ سنوات طويلة'), 400, /script/],
  ['token numbers', () => openai.embeddings.create({ model: 'small', input: [[1, 2]] }), 400, /token numbers/],
  ['no messages', () => openai.chat.completions.create({ model: 'small' }), 400, /messages must be/],
  ['a policy with review', async () => ask('Hi', (await tenant({ policy: { review: true } })).openai), 403, /review/],
  ['no provider', async () => ask('Hi', (await tenant({ llm: null })).openai), 400, /has no provider/],
  ['a wrong key', () => ask('Hi', clientOf('wrong')), 401, /key|credential/],
  [
    'a key without the scope',
    async () => clientOf((await newKey(admin, ['audit'])).key).models.list(),
    403,
    /"a2a" scope/,
  ],
  ['another path', () => openai.responses.create({ model: 'small', input: SENTENCE }), 404, /chat\/completions/],
])('nothing is sent for %s', async (_name, call, status, message) => {
  expect(await failureOf(call())).toMatchObject({ status, message: expect.stringMatching(message) });
  expect(provider.seen).toEqual([]);
});

test('the header picks the environment, whose policy applies', async () => {
  const { client, apiKey, workspaceId } = await tenant();
  const { id } = await api(client, 'POST', `/api/workspaces/${workspaceId}/environments`, { name: 'strict' });
  await api(client, 'PATCH', `/api/environments/${id}`, {
    llm: { url: provider.url },
    policy: { preset: 'all', always: ['The kettle'] },
    locked: true,
  });
  await ask('The kettle is in Paris.', clientOf(apiKey));
  expect(seenText()).toBe('The kettle is in Paris.');
  await ask('The kettle is in Paris.', clientOf(apiKey, id));
  expect(seenText()).toMatch(/^\[\w+\] is in \[LOCATION_\w+\]\.$/);
  expect((await failureOf(ask('Hi', clientOf(API_KEY, id)))).status).toBe(400);
});

test("one organization's slow provider leaves calls for the others", async () => {
  const [slow, other] = await Promise.all([tenant(), tenant()]);
  provider.answer = () => undefined;
  const open = times(4, () => ask('Hi', slow.openai));
  await until(() => provider.seen.length === 4);
  expect((await failureOf(ask('Hi', slow.openai))).status).toBe(429);
  provider.answer = echo;
  await ask('Hi', other.openai);
  for (const { response, body } of provider.seen.slice(0, 4)) echo(response, body);
  await Promise.all(open);
  await ask('Hi', slow.openai);
});

test('a silent provider is given up, and one that the outbound rules refuse is not called', async () => {
  const impatient = await installation.start(['gateway'], { LLM_IDLE_SECONDS: 0.1 });
  provider.answer = () => undefined;
  expect((await failureOf(ask('Hi', clientOf(API_KEY, undefined, impatient.url)))).message).toMatch(
    /^502 .*nothing arrived for 0.1 seconds/,
  );
  await impatient.stop('SIGTERM');

  provider.seen = [];
  const guarded = await installation.start(['gateway'], { EGRESS_ALLOW: 'llm.example.com' });
  expect((await failureOf(ask('Hi', clientOf(API_KEY, undefined, guarded.url)))).status).toBe(502);
  expect(provider.seen).toEqual([]);
});

test('without a worker nothing is sent, and the task is canceled', async () => {
  const bare = new Installation({ EGRESS_ALLOW: '127.0.0.1', CALL_WAIT_SECONDS: 0.2 });
  try {
    const { client, url } = await bare.start(['gateway']);
    const [{ environments }] = (await api(client, 'GET', '/api/workspaces')).workspaces;
    await api(client, 'PATCH', `/api/environments/${environments[0].id}`, { llm: { url: provider.url } });
    const { status, headers } = await failureOf(ask(SENTENCE, clientOf(API_KEY, undefined, url)));
    const task = await client.get(headers.get('x-blotter-task-id'));
    expect([status, task.status.state, provider.seen]).toEqual([503, 'canceled', []]);
  } finally {
    await bare.remove();
  }
});

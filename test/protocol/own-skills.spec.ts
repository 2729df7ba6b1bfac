import { collect, data, firstText, inlineFile, sendParams, WAIT } from '../support/client';
import { freePort, Installation } from '../support/installation';

let installation, client, worker;
beforeAll(async () => {
  installation = await Installation.withServers({
    SKILLS: 'test/support/skills.mjs,examples/word-count.mjs',
    MAX_TASK_BYTES: 100_000,
  });
  ({ client } = await installation.start(['gateway', 'attachment-worker']));
  worker = await installation.start(['agent-worker']);
});
afterAll(() => installation.remove());

const end = (outcome) => `/end ${JSON.stringify(outcome)}`;

it('runs the example, and lists it in the card', async () => {
  const { id } = await client.send('/tally The cat saw the other cat.');
  expect((await client.send(data({ answers: { word: 'Cat' } }), { taskId: id })).artifacts[0].parts[0].data).toEqual({
    count: 2,
  });
  expect((await client.http('/.well-known/agent-card.json')).body.skills).toContainEqual(
    expect.objectContaining({ id: 'word-count', name: 'Count a word' }),
  );
});

it('resumes on another worker with what it remembered', async () => {
  const { id, status } = await client.send('/interview Hello');
  expect(status.message.parts[1].data.blotter.pendingInput.questions[0].id).toBe('name');
  await worker.kill();
  worker = await installation.start(['agent-worker']);
  expect(firstText(await client.send('Ana', { taskId: id }))).toBe('Hello Ana');
});

it('joins streamed chunks into one artifact', async () => {
  expect((await client.send('/count 3 1')).artifacts).toMatchObject([
    { name: 'numbers', parts: [{ text: '0' }, { text: '1' }, { text: '2' }] },
  ]);
});

it('stops a task from growing without end', async () => {
  expect((await client.send('/count 10 0 50000')).status).toMatchObject({
    state: 'failed',
    message: { parts: [{ text: expect.stringContaining('more than 200000 bytes') }] },
  });
  const { id } = await client.send('. '.repeat(60_000));
  await expect(client.send('echo', { taskId: id })).rejects.toThrow(/-32004.*100000 bytes/);
  expect((await client.cancel(id)).status.state).toBe('canceled');
});

it('reads and writes files', async () => {
  const [{ file }, size] = (await client.send(['/shout', inlineFile('a "b"\r\n.txt', 'quiet')], WAIT)).artifacts[0]
    .parts;
  const response = await fetch(file.uri);
  expect([await response.text(), size.data]).toEqual(['QUIET', { size: 5 }]);
  expect(response.headers.get('content-disposition')).toMatch(/^attachment; filename="a \\"b\\"/);
});

it.each(['rejected', 'failed', 'auth-required', 'completed'])('ends in %s with its message', async (state) => {
  expect((await client.send(end({ state, say: 'Because.' }))).status).toMatchObject({
    state,
    message: { role: 'agent', parts: expect.arrayContaining([{ kind: 'text', text: 'Because.' }]) },
  });
});

it('replies with a bare message', async () => {
  const reply = end({ state: 'replied', say: 'Hi.' });
  expect(await client.send(reply)).toMatchObject({ kind: 'message', parts: [{ text: 'Hi.' }] });
  expect((await collect(client.stream('message/stream', sendParams(reply)))).map(({ result }) => result.kind)).toEqual([
    'message',
  ]);
});

it.each([
  ['/throw It broke', 'The skill throw failed. It broke'],
  [end({ state: 'working' }), 'returns nothing, or an outcome'],
  [end('done'), 'returns nothing, or an outcome'],
  [end({ state: 'completed', say: [{ text: 'no kind' }] }), 'a list of parts'],
  [end({ state: 'input-required', say: 'Well?', questions: 'one' }), 'questions must be a list'],
])('fails its task at %s', async (text, cause) => {
  expect((await client.send(text)).status).toMatchObject({
    state: 'failed',
    message: { parts: [{ text: expect.stringContaining(cause) }] },
  });
});

it.each([
  ['no-such-module.mjs', 'no-such-module.mjs gave no skill'],
  ['jest.config.js', 'jest.config.js gave no skill'],
])('refuses to start with the skills %s', async (SKILLS, cause) => {
  const { code, stderr } = await installation.cli(['start', 'agent-worker'], {
    settings: { SKILLS, PORT: await freePort() },
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
});

import { randomUUID } from 'node:crypto';
import { data, firstText, NO_WAIT, sendParams } from '../support/client';
import { Installation } from '../support/installation';
import { times } from '../support/until';

const TOKEN = /\[PERSON_[0-9a-z]{12}\]/;
const options = (blotter) => ({ metadata: { blotter } });

const installation = new Installation({ SKILLS: 'test/support/skills.mjs' });
let client, second;
beforeAll(async () => {
  ({ client } = await installation.start());
  ({ client: second } = await installation.start(['gateway']));
});
afterAll(() => installation.remove());

describe('the built-in skills', () => {
  it('detect, counting offsets from after the command', async () => {
    const task = await client.send('/DETECT 😀 write to ana@example.com');
    expect(task.status.state).toBe('completed');
    expect(task.artifacts[0].parts[0].data.entities).toEqual([
      {
        type: 'EMAIL_ADDRESS',
        text: 'ana@example.com',
        start: 11,
        end: 26,
        utf16Start: 12,
        utf16End: 27,
        score: expect.any(Number),
      },
    ]);
  });

  it('redact, and report replacements without the values', async () => {
    const task = await client.send('/redact John Smith, SSN 123-45-6789');
    expect(firstText(task)).toMatch(/^\[PERSON_\w{12}\], SSN \[US_SSN_\w{12}\]$/);
    expect(task.artifacts[0].parts[1].data.entities[0].replacement).toMatch(TOKEN);
    expect(JSON.stringify(task)).not.toMatch(/John|6789/);
  });

  it('give one artifact for each part, in order, and keep the shape of data', async () => {
    const task = await client.send([
      data({ email: 'ana@example.com', constructor: 1, list: [true] }),
      '/redact Mail ana@example.com',
    ]);
    const [record, sentence] = task.artifacts.map(({ parts }) => parts[0]);
    expect(record.data).toEqual({ email: expect.stringMatching(/^\[EMAIL_ADDRESS_/), constructor: 1, list: [true] });
    expect(sentence.text).toBe(`Mail ${record.data.email}`);
  });

  it('give a value one token in a context, or in an environment when the policy says so', async () => {
    const tokenIn = async (contextId, policy?) =>
      firstText(await client.send('/redact ana@example.com', { contextId, ...options({ policy }) }));
    expect(await tokenIn('one')).toBe(await tokenIn('one'));
    expect(await tokenIn('one')).not.toBe(await tokenIn('two'));
    expect(await tokenIn('one', { consistency: 'environment' })).toBe(
      await tokenIn('two', { consistency: 'environment' }),
    );
  });

  it('restore tokens of the context and of referenced tasks, and list the others', async () => {
    const original = 'Write to ana@example.com about card 4111 1111 1111 1111.';
    const redacted = await client.send(`/redact ${original}`);
    const restore = (message) => client.send(`/restore ${firstText(redacted)}`, message);
    expect(firstText(await restore({ contextId: redacted.contextId }))).toBe(original);
    expect(firstText(await restore({ referenceTaskIds: ['nonsense', redacted.id] }))).toBe(original);
    const unrelated = await restore();
    expect(firstText(unrelated)).toBe(firstText(redacted));
    expect(unrelated.artifacts[0].parts[1].data.unknownTokens).toHaveLength(2);
  });

  it('take the longest text allowed, off the main thread', async () => {
    const text = `/redact ${'Write to ana@example.com today. '.repeat(16_000)}`.slice(0, 500_000);
    const task = await client.send(text);
    expect(task.artifacts[0].parts[1].data.entities.filter(({ type }) => type === 'EMAIL_ADDRESS')).toHaveLength(
      15_625,
    );
    expect((await installation.events(task.id))[0].data.turn.route.queue).toBe('long-text');
  });
});

describe('choosing a skill', () => {
  it('reads metadata on the params or on the message', async () => {
    const blotter = { skill: 'pii-redact', policy: { action: 'label' } };
    expect(firstText(await client.send('ana@example.com', options(blotter)))).toBe('[EMAIL_ADDRESS]');
    const params = sendParams('ana@example.com');
    params.message.metadata = { blotter };
    expect(firstText(await client.call('message/send', params))).toBe('[EMAIL_ADDRESS]');
    params.metadata = { blotter: { skill: 'pii-detect' } };
    await expect(client.call('message/send', params)).rejects.toThrow(/-32602.*conflicts/);
  });

  it('asks, asks again, and then runs on the original message', async () => {
    const asked = await client.send('Mail ana@example.com');
    expect(asked.status.state).toBe('input-required');
    const [prompt, { data: pending }] = asked.status.message.parts;
    expect(prompt.kind).toBe('text');
    expect(pending.blotter.pendingInput.questions).toEqual([
      { id: 'skill', prompt: expect.any(String), type: 'choice', options: expect.arrayContaining(['pii-redact']) },
    ]);

    for (const answer of ['whatever you like', "don't redact", 'detect or redact']) {
      expect((await client.send(answer, { taskId: asked.id })).status.state).toBe('input-required');
    }
    const done = await client.send(data({ answers: { skill: 'pii-redact' } }), { taskId: asked.id });
    expect(done.artifacts.map(({ parts }) => parts[0].text)).toEqual([expect.stringMatching(/^Mail \[EMAIL_ADDRESS_/)]);
  });

  it.each([
    ['redact', 1],
    ['/redact', 1],
    ['Redact it, please.', 1],
    ['/redact And bo@example.org', 2],
  ])('takes the answer %j', async (answer, artifacts) => {
    const { id } = await client.send('Mail ana@example.com');
    const done = await client.send(answer, { taskId: id, ...options({ policy: { action: 'label' } }) });
    expect(done.artifacts.map(({ parts }) => parts[0].text)).toEqual(
      ['Mail [EMAIL_ADDRESS]', 'And [EMAIL_ADDRESS]'].slice(0, artifacts),
    );
  });
});

it.each([
  [['/redact', data({ to: 'bo@example.org' })], {}],
  ['Mail bo@example.org', options({ skill: 'pii-redact' })],
])('works on what comes with the choice of a skill, case %#', async (answer, more) => {
  expect((await client.send(answer, { taskId: (await client.send('hello')).id, ...more })).artifacts).toHaveLength(2);
});

it("keeps a policy's patterns on more than a little text off the shared thread", async () => {
  const task = await client.send(
    `/redact ${'. '.repeat(3000)}B-1234`,
    options({ policy: { patterns: [{ type: 'BADGE', regex: 'B-[0-9]+' }] } }),
  );
  expect([firstText(task).includes('[BADGE_'), (await installation.events(task.id))[0].data.turn.route.queue]).toEqual([
    true,
    'long-text',
  ]);
});

describe('history', () => {
  it('comes with a get, and with a send only when asked for', async () => {
    const { id, history } = await client.send('hello');
    expect(history).toBeUndefined();
    const done = await client.send('detect', { taskId: id, configuration: { historyLength: 2 } });
    expect(done.history.map(({ role }) => role)).toEqual(['agent', 'user']);
    expect((await client.get(id)).history.map(({ parts }) => parts[0].text)).toEqual([
      'hello',
      expect.stringContaining('Which skill'),
      'detect',
    ]);
    expect((await client.get(id, 0)).history).toBeUndefined();
  });
});

describe('follow-ups', () => {
  it('are worked on before the task completes, with its skill', async () => {
    const { id } = await client.send('/slow 2000 first', NO_WAIT);
    const done = await second.send('1 second', { taskId: id });
    expect([done.status.state, ...done.artifacts.map(({ parts }) => parts[0].text)]).toEqual([
      'completed',
      '2000 first',
      '1 second',
    ]);
  });

  it('are each either refused or answered, when they race the completion', async () => {
    await Promise.all(
      times(20, async () => {
        const { id } = await client.send('/redact 0', NO_WAIT);
        const replies = await Promise.all(
          times(5, (n) => second.rpc('message/send', sendParams(`${n + 1}`, { taskId: id, ...NO_WAIT }))),
        );
        expect(replies.every(({ error }) => !error || error.code === -32004)).toBe(true);
        const accepted = ['0', ...replies.flatMap(({ result }, n) => (result ? `${n + 1}` : []))];
        expect((await client.settled(id)).artifacts.map(({ parts }) => parts[0].text).sort()).toEqual(accepted);
      }),
    );
  });

  it('are refused by a finished task, an unknown one and one of another context', async () => {
    const { id } = await client.send('/redact a');
    await expect(client.send('more', { taskId: id })).rejects.toMatchObject({ code: -32004 });
    await expect(client.send('more', { taskId: randomUUID() })).rejects.toMatchObject({ code: -32001 });
    await expect(
      client.send('more', { taskId: (await client.send('hello')).id, contextId: 'other' }),
    ).rejects.toMatchObject({ code: -32602 });
  });
});

describe('retries', () => {
  it('make one task from 50 sends at once, on two gateways', async () => {
    const params = sendParams('/redact Mail ana@example.com');
    const tasks = await Promise.all(times(50, (n) => (n % 2 ? client : second).call('message/send', params)));
    expect(new Set(tasks.map((task) => JSON.stringify(task))).size).toBe(1);
    expect((await installation.events(tasks[0].id)).map(({ type }) => type)).toEqual([
      'task.submitted',
      'task.working',
      'artifact.added',
      'task.completed',
    ]);
  });

  it('add a follow-up once, even after it has finished the task', async () => {
    const params = sendParams('redact', { taskId: (await client.send('hello')).id });
    await Promise.all(times(20, (n) => (n % 2 ? client : second).call('message/send', params)));
    const task = await client.call('message/send', params);
    expect(task.artifacts).toHaveLength(1);
    expect((await client.get(task.id)).history).toHaveLength(3);
  });

  it('ignore the order of keys and whether the call waits', async () => {
    const { id } = await client.send(['/redact', data({ a: 1, b: 2 })], { messageId: 'order' });
    expect((await client.send(['/redact', data({ b: 2, a: 1 })], { messageId: 'order', ...NO_WAIT })).id).toBe(id);
  });

  it('refuse the same id with other content or options, but not from another principal', async () => {
    const { id } = await client.send('/redact one', { messageId: 'reused' });
    await expect(client.send('/redact two', { messageId: 'reused' })).rejects.toThrow(/-32602.*messageId/);
    await expect(
      client.send('/redact one', { messageId: 'reused', ...options({ policy: { action: 'mask' } }) }),
    ).rejects.toThrow(/-32602/);
    const other = client.as((await installation.json('org', 'create', 'Other')).apiKey);
    expect((await other.send('/redact one', { messageId: 'reused' })).id).not.toBe(id);
    expect((await other.rpc('tasks/get', { id })).error).toEqual(
      (await other.rpc('tasks/get', { id: randomUUID() })).error,
    );
  });
});

describe('cancel', () => {
  it('returns a canceled task again, and changes no other finished one', async () => {
    const { id } = await client.send('hello');
    const canceled = await client.cancel(id);
    expect(canceled.status.state).toBe('canceled');
    expect(await second.cancel(id)).toEqual(canceled);

    const done = await client.send('/redact a');
    await expect(client.cancel(done.id)).rejects.toMatchObject({ code: -32002 });
    expect(await client.get(done.id, 0)).toEqual(done);
  });
});

describe('the log', () => {
  it.each(['UPDATE task_events SET version = version', 'DELETE FROM task_events', 'TRUNCATE task_events'])(
    'refuses %s',
    async (statement) => {
      await expect(installation.sql(statement)).rejects.toThrow('append-only');
    },
  );

  it('serves a task the same without its read model', async () => {
    const { id } = await client.send('/redact Mail ana@example.com');
    const before = await client.get(id);
    expect(await installation.sql('DELETE FROM task_views WHERE task_id = $1 RETURNING version', [id])).toEqual([
      { version: 4 },
    ]);
    expect(await client.get(id)).toEqual(before);
  });
});

import { api, newKey, newOrganization, SKILLS } from '../access/support';
import { data, firstText, NO_WAIT, sendParams } from '../support/client';
import { Installation } from '../support/installation';
import { times } from '../support/until';

const installation = new Installation({ SKILLS });
let client, apps;
beforeAll(async () => ({ client, apps } = await installation.start()));
afterAll(() => installation.remove());

const options = (blotter) => ({ metadata: { blotter } });
const codeOf = async (sender, parts, more) => (await sender.rpc('message/send', sendParams(parts, more))).error?.code;

describe('a question', () => {
  it('takes one answer, so that a secret sent twice is in no history', async () => {
    const { id: taskId } = await client.send('/vault');
    const first = sendParams('open sesame', { taskId, ...NO_WAIT });
    await client.call('message/send', first);
    expect(await codeOf(client, 'open sesame', { taskId, ...NO_WAIT })).toBe(-32004);
    // A retry is not a second answer.
    expect((await client.call('message/send', first)).id).toBe(taskId);
    expect(JSON.stringify(await client.get(taskId))).not.toContain('sesame');
    await client.cancel(taskId);
  });

  it('acknowledges one of many competing decisions, and carries out that one', async () => {
    const { id: taskId } = await client.send('/redact ana@example.com', options({ policy: { review: true } }));
    const decisions = times(10, (index) => (index % 2 ? 'approve' : 'reject'));
    // So that all of them come before the first is carried out.
    const workers = apps.find(({ name }) => name !== 'gateway').pid;
    process.kill(workers, 'SIGSTOP');
    const sends = decisions.map((decision) => codeOf(client, decision, { taskId, ...NO_WAIT }));
    const codes = await Promise.all(sends).finally(() => process.kill(workers, 'SIGCONT'));
    expect(codes.filter((code) => code !== -32004)).toEqual([undefined]);
    const approved = decisions[codes.indexOf(undefined)] === 'approve';
    expect((await client.settled(taskId)).status.state).toBe(approved ? 'completed' : 'rejected');
  });

  it('must be open for an "answers" part to be taken', async () => {
    const answers = data({ answers: { password: 'sesame' } });
    const [done, running] = [await client.send('/redact a'), await client.send('/hang', NO_WAIT)];
    expect(await codeOf(client.at('/rest/a2a'), answers, { taskId: done.id })).toBe(-32004);
    expect(await codeOf(client, answers, { taskId: running.id, ...NO_WAIT })).toBe(-32004);
    expect(await codeOf(client, answers)).toBe(-32004);
    expect((await client.send(['/redact', answers])).status.state).toBe('completed');
    await client.cancel(running.id);
  });

  it('lets a thread go on once the task has rested', async () => {
    const { id: taskId } = await client.send('ana@example.com');
    await client.send('redact', { taskId });
    await client.at('/rest/a2a').send('bo@example.com', { taskId });
    expect((await client.settled(taskId)).artifacts).toHaveLength(2);
  });
});

describe('where metadata names the skill', () => {
  it("takes another skill's command for text, and its own for a command", async () => {
    const named = options({ skill: 'pii-redact', policy: { action: 'label' } });
    expect(firstText(await client.send('/detect ana@example.com', named))).toBe('/detect [EMAIL_ADDRESS]');
    expect(firstText(await client.send('/redact ana@example.com', named))).toBe('[EMAIL_ADDRESS]');
  });

  it('does so in an answer too', async () => {
    const named = options({ skill: 'interview' });
    const { id: taskId } = await client.send('Hello', named);
    expect(firstText(await client.send('/detect', { taskId, ...named }))).toBe('Hello /detect');
  });
});

describe("a request's policy", () => {
  async function under(policy) {
    const { client: admin, environmentId } = await newOrganization(client);
    await api(admin, 'PATCH', `/api/environments/${environmentId}`, { policy });
    return admin;
  }

  it("adds to the environment's lists and entities", async () => {
    const patterns = (type, regex) => [{ type, regex }];
    const admin = await under({
      action: 'label',
      always: ['the plan'],
      patterns: patterns('LOT', 'lot-\\d'),
      entities: { LOT: 'remove' },
    });
    const policy = { always: ['the idea'], patterns: patterns('BIN', 'bin-\\d'), entities: { BIN: 'label' } };
    const task = await admin.send('/redact the plan, the idea, (lot-1), bin-2', options({ policy }));
    expect(firstText(task)).toBe('[CUSTOM], [CUSTOM], (), [BIN]');
  });

  it('cannot switch review off', async () => {
    const admin = await under({ review: true });
    const task = await admin.send('/redact ana@example.com', options({ policy: { review: false } }));
    expect(task.status.state).toBe('input-required');
  });
});

describe("a skill's notes", () => {
  const say = async (sender, text, contextId) => {
    const task = await sender.send(`/diary ${text}`, { contextId });
    return { ...task, recalled: JSON.parse(firstText(task)) };
  };

  it("reach the sender's later messages of the context, until their task is erased", async () => {
    const first = await say(client, 'one');
    const { contextId } = first;
    expect((await say(await newKey(client), 'theirs', contextId)).recalled).toEqual([]);
    expect((await say(client, 'apart', 'another')).recalled).toEqual([]);
    const second = await say(client, 'two', contextId);
    expect([first.recalled, second.recalled]).toEqual([[], ['one']]);

    await client.at('/rest/a2a').send('three', { taskId: second.id });
    expect((await client.settled(second.id)).artifacts[1].parts[0].text).toBe('["two","one"]');
    await api(client, 'DELETE', `/api/tasks/${first.id}`);
    expect((await say(client, 'four', contextId)).recalled).toEqual(['three', 'two']);
  });

  it('are bounded in size, each and together', async () => {
    expect((await client.send(`/diary ${'x'.repeat(70_000)}`)).status.message.parts[0].text).toContain('65536 bytes');
    for (let count = 0; count < 5; count++) await say(client, 'x'.repeat(60_000), 'long');
    expect((await say(client, 'last', 'long')).recalled).toHaveLength(4);
  });
});

describe("a follow-up, after the environment's policy has changed,", () => {
  const large = { never: times(200, (index) => `harmless term ${index}`) };
  const lastText = ({ artifacts }) => artifacts.at(-1).parts[0].text;

  it.each([
    ['none', null],
    ['a small one', { always: ['falcon'] }],
    ['a large one', large],
  ])('adds the new review, terms and patterns to %s, and keeps the tokens', async (_, before) => {
    const { client: admin, environmentId } = await newOrganization(client);
    const setPolicy = (policy) => api(admin, 'PATCH', `/api/environments/${environmentId}`, { policy });
    const send = (text) => admin.at('/rest/a2a').send(text, { taskId: first.id, configuration: { blocking: true } });
    await setPolicy(before);
    const first = await admin.send('/redact ana@example.com', options({ policy: { entities: { CUSTOM: 'label' } } }));

    await setPolicy({
      review: true,
      always: ['zebrafish'],
      patterns: [{ type: 'CUSTOM', regex: 'tank q+' }],
      consistency: 'environment',
    });
    for (let round = 0; round < 2; round++) {
      const asked = await send('the zebrafish in tank qq of Mary Jones, ana@example.com');
      expect(asked.status.state).toBe('input-required');
      const [words, email] = lastText(await send('approve')).split(', ');
      expect([words, email]).toEqual([
        expect.stringMatching(/^the \[CUSTOM] in \[CUSTOM] of \[PERSON_\w+]$/),
        lastText(first),
      ]);
    }
  });
});

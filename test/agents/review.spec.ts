import { makePdf, selectableText, showing } from '../../libs/documents/test/pdf-files';
import { newKey } from '../access/support';
import { data, firstText, inlineFile } from '../support/client';
import { Installation } from '../support/installation';

const installation = new Installation();
const underReview = {
  configuration: { blocking: true },
  metadata: { blotter: { policy: { review: true, action: 'label' } } },
};
let sender, colleague, reviewer;
beforeAll(async () => {
  const { client } = await installation.start();
  [sender, colleague, reviewer] = await Promise.all(
    [['a2a'], ['a2a'], ['a2a', 'restore']].map((scopes) => newKey(client, scopes)),
  );
});
afterAll(() => installation.remove());

const submit = (parts = '/redact mail ana@example.com or help@example.com about the budget') =>
  sender.send(parts, underReview);

it('pauses with findings that only the sender and reviewers see, and only reviewers decide', async () => {
  const { id, status, artifacts } = await submit();
  expect([status.state, artifacts]).toEqual(['input-required', []]);
  expect((await reviewer.get(id)).status.message.parts[2].data.findings).toMatchObject([
    { id: 'finding-1', text: 'ana@example.com' },
    { text: 'help@example.com' },
  ]);
  expect(JSON.stringify(await colleague.get(id))).not.toContain('@example');
  await expect(sender.send('approve', { taskId: id })).rejects.toThrow('"restore" scope');
  expect(firstText(await reviewer.send('Approve', { taskId: id }))).toBe(
    'mail [EMAIL_ADDRESS] or [EMAIL_ADDRESS] about the budget',
  );
  expect((await installation.events(id)).filter(({ data }) => data.answer?.review)).toMatchObject([
    { actor: reviewer.id },
  ]);
});

it('follows a decision to drop and add, in files too', async () => {
  const { id } = await submit(inlineFile('a.txt', 'mail ana@example.com or help@example.com about the budget'));
  const { artifacts } = await reviewer.send(
    data({ answers: { decision: 'approve', drop: ['finding-2'], add: ['budget'] } }),
    { taskId: id },
  );
  expect(await (await fetch(artifacts[0].parts[0].file.uri)).text()).toMatch(
    /^mail \[EMAIL_ADDRESS\] or help@example.com about the \[\w+\]$/,
  );
});

const findingsOf = ({ status }) => status.message.parts[2].data.findings;
const decide = ({ id }, answers) => reviewer.send(data({ answers }), { taskId: id });
async function resultOf({ parts: [{ text, data, file }] }) {
  if (!file) return text ?? data.note;
  const bytes = Buffer.from(await (await fetch(file.uri)).arrayBuffer());
  return file.name.endsWith('.pdf') ? selectableText(bytes) : bytes.toString();
}

describe.each([
  ['text', (note) => `/redact ${note}`, {}],
  ['data', (note) => data({ note }), { path: '/note' }],
  ['a CSV file', (note) => inlineFile('a.csv', note), { row: 1, column: 1 }],
  ['a PDF', async (note) => inlineFile('a.pdf', await makePdf(() => ({ content: showing(note) }))), { page: 1 }],
])('in %s', (_, partOf, place) => {
  const submitted = async (note) =>
    sender.send(await partOf(note), {
      ...underReview,
      metadata: { blotter: { ...underReview.metadata.blotter, skill: 'pii-redact' } },
    });

  it('a dropped finding uncovers no other', async () => {
    const task = await submitted('Our server Jenkins was down. The complaint came from Sarah Jenkins');
    const { id } = findingsOf(task).find(({ text }) => text === 'Jenkins');
    const result = await resultOf((await decide(task, { drop: [id] })).artifacts[0]);
    expect(result).toMatch(/^Our server Jenkins was down. The complaint came from\s+\[PERSON\]$/);
  });

  it('one occurrence can be dropped alone', async () => {
    const task = await submitted('from ana@example.com to ana@example.com');
    const [{ occurrences }] = findingsOf(task);
    expect(occurrences[1]).toEqual({
      id: 'finding-1.2',
      place: { input: 1, start: 24, ...place },
      before: 'from ana@example.com to ',
      after: '',
    });
    const result = await resultOf((await decide(task, { drop: ['finding-1.2'] })).artifacts[0]);
    // A PDF draws its replacements last.
    expect(result.replace(' [EMAIL_ADDRESS]', '')).toBe('from to ana@example.com');
  });

  it('a term that matches nothing is asked again', async () => {
    const task = await submitted('ana@example.com runs the falconry');
    const { status } = await decide(task, { add: ['falcon', 'runs', 'example.com'] });
    expect([status.state, status.message.parts[0].text]).toEqual([
      'input-required',
      expect.stringMatching(/^Nothing matches "falcon"\./),
    ]);
    expect(await resultOf((await decide(task, { add: ['Falconry'] })).artifacts[0])).not.toMatch(/ana|falconry/);
  });
});

it('replaces an added term that the policy keeps, or that a dropped finding holds', async () => {
  const policy = { review: true, action: 'label', entities: { CUSTOM: 'keep' }, never: ['budget'] };
  const task = await sender.send('/redact ask help@example.com about the budget', {
    metadata: { blotter: { policy } },
  });
  const answers = { drop: ['finding-1'], add: ['budget', 'help'] };
  expect(firstText(await decide(task, answers))).toMatch(/^ask \[EMAIL_ADDRESS\] about the \[CUSTOM\w*\]$/);
});

it.each([
  ['data', data({ note: 'zebrafish for ana@example.com', x: 'zebrafish ends' }), '[CUSTOM] for ana@example.com'],
  [
    'a CSV file',
    inlineFile('a.csv', 'note,x\nzebrafish for ana@example.com,zebrafish ends'),
    'note,x\n[CUSTOM] for ana@example.com,[CUSTOM] ends',
  ],
])('replaces an added term, and nothing else, in a kept field of %s', async (_, part, expected) => {
  const policy = { review: true, action: 'label', fields: { note: 'keep' } };
  const task = await sender.send(part, { ...underReview, metadata: { blotter: { skill: 'pii-redact', policy } } });
  expect(await resultOf((await decide(task, { add: ['zebrafish'] })).artifacts[0])).toBe(expected);
});

it.each([
  [{ preset: 'hipaa' }, /^seen on \[DATE_TIME] and on 2019$/],
  [{ action: 'synthesize' }, /^seen on \[DATE_TIME] and on \w+ \d+, \d{4}$/],
])('leaves no added term in what %j makes of a value', async (policy, expected) => {
  const task = await sender.send('/redact seen on March 3, 2021 and on May 5, 2019', {
    metadata: { blotter: { policy: { review: true, ...policy } } },
  });
  expect(firstText(await decide(task, { add: ['2021'] }))).toMatch(expected);
});

it("leaves no added term in a file's generalized field", async () => {
  const policy = { review: true, fields: { seen: { type: 'DATE_TIME', action: 'generalize' } } };
  const task = await sender.send(inlineFile('a.csv', 'seen\n2021-03-03\n2019-05-05'), {
    ...underReview,
    metadata: { blotter: { policy } },
  });
  expect(await resultOf((await decide(task, { add: ['2021'] })).artifacts[0])).toBe('seen\n[DATE_TIME]\n2019');
});

it('asks again after an answer with an unknown key, and names it', async () => {
  const task = await submit('/redact the zebrafish');
  const { status, artifacts } = await decide(task, { decision: 'approve', ad: ['zebrafish'] });
  expect([status.state, artifacts]).toEqual(['input-required', []]);
  expect(status.message.parts[0].text).toMatch(
    /^No question is called "ad"\. Use "decision", "drop", "add", "reason"\./,
  );
  expect(firstText(await decide(task, { add: ['zebrafish'] }))).toBe('the [CUSTOM]');
});

it('leaves a dropped occurrence out of what is detected', async () => {
  const task = await submit('/detect ana@example.com or ana@example.com');
  expect((await decide(task, { drop: ['finding-1.1'] })).artifacts[0].parts[0].data.entities).toMatchObject([
    { start: 19 },
  ]);
});

it('passes no unreadable file off as free of personal data', async () => {
  const bad = inlineFile('bad.json', '{"name": "Ana Ruiz"');
  expect((await submit(bad)).status).toMatchObject({
    state: 'failed',
    message: { parts: [{ text: expect.stringContaining('File 1 (bad.json)') }] },
  });
  const task = await submit([bad, inlineFile('good.txt', 'ana@example.com')]);
  expect(task.status.message.parts[0].text).toContain('Not every file could be read');
  expect(await decide(task, { decision: 'approve' })).toMatchObject({
    status: { state: 'failed', message: { parts: [{ text: expect.stringContaining('File 1 (bad.json)') }] } },
    artifacts: [{ name: 'good.txt' }],
  });
});

it('takes neither new work nor another policy in place of an answer', async () => {
  const { id: taskId } = await submit();
  await expect(reviewer.send('/redact more', { taskId })).rejects.toThrow('waiting for an answer');
  await expect(
    reviewer.send('approve', { taskId, metadata: { blotter: { policy: { action: 'mask' } } } }),
  ).rejects.toThrow('cannot be changed');
  expect((await reviewer.send('approve', { taskId, ...underReview })).status.state).toBe('completed');
});

it('asks again after an unclear answer, and can be rejected', async () => {
  const { id } = await submit();
  for (const answer of ['maybe', data({ answers: { drop: ['finding-9'] } }), data({ answers: { add: [1] } })]) {
    expect((await reviewer.send(answer, { taskId: id })).status.state).toBe('input-required');
  }
  expect(await reviewer.send('reject', { taskId: id })).toMatchObject({ status: { state: 'rejected' }, artifacts: [] });
});

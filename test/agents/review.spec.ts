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

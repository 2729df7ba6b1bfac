import { api, newKey, newOrganization } from '../access/support';
import { data, firstText, inlineFile, NO_WAIT, WAIT } from '../support/client';
import { inParallel, until } from '../support/until';
import { button, card, eventsOf, goTo, MARKUP, sees, useConsole } from './support';

const [EMAIL, OTHER] = ['zelda.fitzgerald@example.com', 'help@example.org'];
const REVIEWED = { metadata: { blotter: { policy: { review: true, action: 'label' } } } };

const site = useConsole();

const rowOf = (page, { id }) => page.getByRole('row', { name: id.slice(-8) });
const readsOf = async (client, id) => (await eventsOf(client, id)).filter(({ type }) => type === 'content.read');

async function approve(page) {
  await button(page, 'Approve').click();
  await button(page, 'Approve and release').click();
}

test('the list is live and searchable, cancels and erases, and records no reads', async () => {
  const { client: admin } = await newOrganization(site.admin);
  const second = await api(admin, 'POST', '/api/workspaces', { name: 'Claims' });
  const page = await site.signedIn('/tasks', { admin });
  await sees(page, 'No tasks yet');
  const done = await admin.send(`/redact ${EMAIL}`, {
    metadata: { blotter: { title: EMAIL, workspaceId: second.id } },
  });
  const hanging = await admin.send('/hang', { ...NO_WAIT, contextId: 'case 7' });
  await sees(rowOf(page, hanging), 'working');

  const onlyShows = async (shown, hidden) => {
    await rowOf(page, hidden).waitFor({ state: 'detached' });
    await rowOf(page, shown).waitFor();
  };
  await page.getByLabel('Workspace').selectOption({ label: 'Claims' });
  await onlyShows(done, hanging);
  await page.getByLabel('Workspace').selectOption('');
  await page.getByLabel('State').selectOption('working');
  await onlyShows(hanging, done);
  await page.getByLabel('Changed').selectOption('between');
  await page.getByLabel('To', { exact: true }).fill('2020-01-01T00:00');
  await button(page, 'Clear the filters').click();
  await page.getByLabel('Task or context id').fill(done.id);
  await onlyShows(done, hanging);
  await page.getByLabel('Task or context id').fill('case 7');
  await onlyShows(hanging, done);
  expect(await readsOf(admin, done.id)).toEqual([]);

  await button(page, 'Cancel').click();
  await button(page, 'Cancel the task').click();
  await sees(rowOf(page, hanging), 'canceled');
  await button(page, 'Erase').click();
  await button(page, 'Erase for good').click();
  await sees(page, 'No task matches');
  await expect(admin.get(hanging.id)).rejects.toThrow('-32001');
});

test('a reviewer drops one finding and adds another, and the trail names them', async () => {
  const { client: admin } = await newOrganization(site.admin);
  const { id } = await admin.send(`/redact mail ${EMAIL} or ${OTHER} about the merger`, REVIEWED);
  await admin.send('This one waits for a skill, not for a review.');
  const page = await site.signedIn('/review', { admin, scopes: ['a2a', 'restore'] });
  await page.getByRole('navigation', { name: 'Tasks to review' }).getByRole('link').click();
  await page.getByLabel(`Redact ${OTHER}`).uncheck();
  expect(await card(page, 'What was sent').locator('mark').allTextContents()).toEqual([EMAIL, OTHER]);
  await page.getByLabel('Also redact').fill('merger');
  await approve(page);
  await sees(page, 'Nothing waits for review');

  expect(firstText(await admin.settled(id, ['completed']))).toBe(`mail [EMAIL_ADDRESS] or ${OTHER} about the [CUSTOM]`);
  const answer = (await eventsOf(admin, id)).find(({ type }) => type === 'message.received');
  expect(answer.actor).toBe(page.user.id);
  expect((await readsOf(admin, id)).filter(({ actor }) => actor === page.user.id)).toHaveLength(1);
});

test('a reviewer leaves one occurrence of a value, and is told of a term that matches nothing', async () => {
  const { client: admin } = await newOrganization(site.admin);
  const { id } = await admin.send(`/redact from ${EMAIL} and then to ${EMAIL}`, REVIEWED);
  const page = await site.signedIn('/review', { admin, scopes: ['a2a', 'restore'] });
  await page.getByRole('navigation', { name: 'Tasks to review' }).getByRole('link').click();
  await page.getByLabel('Also redact').fill('merger');
  await approve(page);
  await page.getByText('Nothing matches "merger"').waitFor();
  await page.getByLabel('Also redact').fill('');
  await page.getByText('Where it stands').click();
  await page.getByLabel('Leave “').last().check();
  await approve(page);
  expect(firstText(await admin.settled(id, ['completed']))).toBe(`from [EMAIL_ADDRESS] and then to ${EMAIL}`);
});

test('a reviewer rejects, and a colleague without restore sees no value and cannot decide', async () => {
  const { id } = await site.admin.send(`/redact mail ${EMAIL}`, REVIEWED);
  const colleague = await site.signedIn(`/review?task=${id}`, { scopes: ['a2a'] });
  await card(colleague, 'What was sent').waitFor();
  expect(await colleague.content()).not.toContain(EMAIL);
  expect(await colleague.locator('main button').count()).toBe(0);

  const page = await site.signedIn(`/tasks/${id}`);
  await sees(page, 'It waits for a holder of the restore scope');
  await button(page, 'Reject').click();
  await page.getByLabel('Reason').fill(`${EMAIL} must not leave`);
  await button(page, 'Reject the task').click();
  await sees(page, 'The reviewer rejected the findings.');
  expect((await site.admin.get(id)).status).toMatchObject({
    state: 'rejected',
    message: { parts: [{ text: `The reviewer rejected the findings. Reason: ${EMAIL} must not leave` }] },
  });
  await sees(colleague, 'This task no longer waits for review. It is rejected.');
  expect(JSON.stringify(await (await newKey(site.admin)).get(id))).not.toContain(EMAIL);
});

test('a review marks only what was found, names the sender, and keeps its edits over a visit elsewhere', async () => {
  const { client: admin } = await newOrganization(site.admin);
  const policy = { review: true, always: ['Ann'] };
  await admin.send(`/redact 🙂 the Annual fee of Ann, ${EMAIL}`, { metadata: { blotter: { policy } } });
  const page = await site.signedIn('/review', { admin, scopes: ['a2a', 'restore'] });
  await page.getByRole('link', { name: 'pii-redact from First key (key)' }).click();
  await page.getByLabel(`Redact ${EMAIL}`).uncheck();
  await page.getByLabel('Also redact').fill('fee');
  expect(await card(page, 'What was sent').locator('mark').allTextContents()).toEqual(['Ann', EMAIL]);
  await goTo(page, 'Tasks');
  await page.goBack();
  await button(page, 'Approve').click();
  await sees(page.getByRole('dialog'), 'You leave 1 occurrence readable, and add 1 term.');
});

test('an auditor is told who downloaded which file', async () => {
  const { id } = await site.admin.send(inlineFile('note.txt', `mail ${EMAIL}`), WAIT);
  const { history, artifacts } = await site.admin.get(id);
  for (const { parts } of [history[0], artifacts[0]]) await (await fetch(parts[0].file.uri)).text();
  const page = await site.signedIn(`/tasks/${id}`, { scopes: ['audit'] });
  for (const file of ['original', 'result']) await sees(card(page, 'Timeline'), `the ${file}, by First key (key)`);
});

test("a task's question is answered on its page", async () => {
  const { id } = await site.admin.send(`mail ${EMAIL}`);
  const page = await site.signedIn(`/tasks/${id}`);
  await page.getByLabel('Which skill should work on this message?').selectOption('pii-redact');
  await button(page, 'Answer').click();
  await sees(card(page, 'Results'), /\[EMAIL_ADDRESS_\w+\]/);
  expect((await site.admin.get(id)).status.state).toBe('completed');
});

test('the slider replays a task event by event, with content only on request, and after an erasure', async () => {
  // The task ends before the page opens, since the page adds a recorded read for each state that it sees.
  const { id } = await site.admin.send(`mail ${EMAIL}`);
  await site.admin.send('/redact', { taskId: id });
  const page = await site.signedIn(`/tasks/${id}`);
  await sees(card(page, 'Results'), /\[EMAIL_ADDRESS_\w+\]/);
  await sees(page, 'Chain intact');

  const [replay, slider] = [card(page, 'Replay'), page.getByRole('slider')];
  const events = await eventsOf(site.admin, id);
  await sees(replay, `of ${events.length}`);
  const states = [];
  for (const [index, { hash }] of events.entries()) {
    await slider.press(index === 0 ? 'Home' : 'ArrowRight');
    await sees(replay, hash);
    states.push(await replay.locator('.badge').textContent());
  }
  expect([...new Set(states)]).toEqual(['submitted', 'input-required', 'working', 'completed']);
  expect(await eventsOf(site.admin, id)).toHaveLength(events.length);

  await slider.press('Home');
  await page.getByLabel('Show the content as it stood').check();
  await sees(replay, `mail ${EMAIL}`);
  expect(await replay.textContent()).not.toContain('[EMAIL_ADDRESS_');
  expect(await eventsOf(site.admin, id)).toHaveLength(events.length + 1);

  await button(page, 'Erase').click();
  await button(page, 'Erase for good').click();
  await sees(page, "This task's content was erased");
  await sees(card(page, 'Timeline'), 'task.purged');
  expect(await page.content()).not.toContain(EMAIL);
});

test.each([
  ['a changed event', `UPDATE task_events SET body = replace(body, '"at":"20', '"at":"19') WHERE version = 2`],
  ['an event that is no longer JSON', `UPDATE task_events SET body = 'x' WHERE version = 2`],
  ['a deleted stream', 'DELETE FROM task_events WHERE true'],
])('%s shows as a broken chain', async (_, tampering) => {
  const { id } = await site.admin.send('/echo a');
  await site.installation.sql(`SET session_replication_role = replica; ${tampering} AND stream_id = '${id}'`);
  const page = await site.signedIn(`/tasks/${id}`, { scopes: ['audit'] });
  expect(await card(page, 'Timeline').textContent()).toContain('Chain broken');
});

test('a dialog outlasts the row that it was opened from', async () => {
  const { client: admin } = await newOrganization(site.admin);
  const { id } = await admin.send('/redact a');
  const page = await site.signedIn('/tasks', { admin });
  await button(page, 'Erase').click();
  await inParallel(60, 20, () => admin.send('/redact b'));
  for (let refresh = 0; refresh < 2; refresh++) await page.waitForResponse(/search|api\/tasks/);
  await button(page, 'Erase for good').click();
  await until(async () => (await admin.rpc('tasks/get', { id })).error?.code === -32001);
});

test('markup in a title, a file name, a message and data shows as text', async () => {
  const parts = [`/shout ${MARKUP}`, inlineFile(`${MARKUP}.txt`, 'quiet'), data({ entities: MARKUP })];
  const { id } = await site.admin.send(parts, { ...WAIT, contextId: MARKUP, metadata: { blotter: { title: MARKUP } } });
  const failed = await site.admin.send(`/end ${JSON.stringify({ state: 'failed', say: MARKUP })}`);
  const page = await site.signedIn(`/tasks/${id}`);
  await page.getByRole('heading', { name: MARKUP, level: 1 }).waitFor();
  for (const text of [`/shout ${MARKUP}`, `${MARKUP}.txt`, `"entities": "${MARKUP}"`])
    await sees(card(page, 'Messages'), text);
  await sees(card(page, 'Results'), `${MARKUP}.txt`);
  expect(await page.locator('main :is(img, b)').count()).toBe(0);

  await goTo(page, 'Tasks');
  await sees(rowOf(page, failed), MARKUP);
  expect(await page.locator('main :is(img, b)').count()).toBe(0);
});

import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { data, firstText } from '../support/client';
import { Installation, postgresProgram } from '../support/installation';
import { FIXTURES, MESSAGE, SETTINGS, VALUES } from './stored';

describe.each(readdirSync(FIXTURES))('what %s stored', (release) => {
  const path = (name) => join(FIXTURES, release, name);
  const { ids, text, more } = JSON.parse(readFileSync(path('tasks.json'), 'utf8'));
  let installation, client;

  beforeAll(async () => {
    installation = await Installation.withServers(SETTINGS);
    cpSync(path('files'), join(installation.dataDir, 'files'), { recursive: true });
    execFileSync(postgresProgram('psql'), [
      '--set=ON_ERROR_STOP=1',
      '--file',
      path('dump.sql'),
      installation.databaseUrl,
    ]);
    // So that the test does not depend on the clock of the machine that made the dump.
    await installation.sql('UPDATE stream_heads SET run_due_at = now() WHERE run_due_at IS NOT NULL');
    await installation.start(['pii-worker', 'retention-worker']);
    ({ client } = await installation.start(['gateway']));
  });
  afterAll(() => installation.remove());

  it('is shown as it was', async () => {
    expect(await client.get(text.id)).toEqual(text);
    const { uri } = (await client.get(ids.file)).artifacts[0].parts[0].file;
    expect(await (await fetch(uri)).text()).toMatch(/^Write to \[EMAIL_ADDRESS_\w+\]$/);
    await expect(client.get(ids.erased)).rejects.toMatchObject({ code: -32001 });
  });

  it('keeps its message ids and its tokens', async () => {
    const [sentence, { contextId }] = MESSAGE;
    expect((await client.send(...MESSAGE)).id).toBe(text.id);
    expect(firstText(await client.send(sentence, { contextId }))).toBe(firstText(text));
    const restored = await client.send(`/restore ${firstText(text)}`, { referenceTaskIds: [text.id] });
    expect(firstText(restored)).toBe('Write to ana@example.com');
  });

  it('finishes the work that was left', async () => {
    expect(firstText(await client.settled(ids.queued))).toMatch(/^\[EMAIL_ADDRESS_\w+\]$/);
    expect(firstText(await client.send('redact', { taskId: ids.paused }))).toMatch(/^Write to \[EMAIL_ADDRESS_/);
  });

  // 0.1.0 was captured without these.
  if (more) {
    it('gives each kind of value the token that it had', async () => {
      expect(firstText(await client.send(...VALUES))).toBe(more.values);
    });

    it("keeps a thread's policy, and an open review", async () => {
      await client.at('/rest/a2a').send('the plan is gil@example.com', { taskId: more.thread });
      const { artifacts } = await client.settled(more.thread);
      expect(artifacts.map(({ parts }) => parts[0].text)).toEqual(['[CUSTOM]', '[CUSTOM] is [EMAIL_ADDRESS]']);
      const approved = await client.send(data({ answers: { drop: ['fay@example.com'] } }), { taskId: more.review });
      expect(firstText(approved)).toBe('[CUSTOM] is fay@example.com');
    });
  }

  it.each([[['audit', 'verify']], [['audit', 'verify', path('export.jsonl')]], [['projections', 'rebuild']]])(
    'passes %j',
    async (args) => expect(await installation.cli(args)).toMatchObject({ code: 0, stderr: '' }),
  );
});

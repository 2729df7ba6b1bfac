// `npx tsx test/upgrade/capture.ts`, at a release, adds what that release stores to the fixtures.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../package.json';
import { firstText, inlineFile, NO_WAIT, WAIT } from '../support/client';
import { Installation, postgresProgram } from '../support/installation';
import { FIXTURES, MESSAGE, SETTINGS, VALUES } from './stored';

async function capture(installation, folder) {
  const { client } = await installation.start(['gateway']);
  const workers = await installation.start(['attachment-worker', 'pii-worker']);
  const text = await client.send(...MESSAGE);
  const file = await client.send([inlineFile('a.txt', 'Write to ben@example.com')], WAIT);
  const paused = await client.send('Write to cleo@example.com');
  const erased = await client.send('/redact dan@example.com');
  await client.http(`/api/tasks/${erased.id}`, { method: 'DELETE' });
  const values = await client.send(...VALUES);
  const [{ environments }] = (await client.http('/api/workspaces')).body.workspaces;
  const policy = { always: ['the plan'], entities: { CUSTOM: 'label' } };
  await client.http(`/api/environments/${environments[0].id}`, { method: 'PATCH', body: { policy } });
  const thread = await client.send('/redact the plan', { metadata: { blotter: { policy: { action: 'label' } } } });
  const review = await client.send('/redact the plan is fay@example.com', {
    metadata: { blotter: { policy: { review: true } } },
  });
  await workers.stop();
  const queued = await client.send('/redact eve@example.com', NO_WAIT);
  await installation.cli(['audit', 'checkpoint']);

  mkdirSync(folder, { recursive: true });
  const ids = { file: file.id, paused: paused.id, erased: erased.id, queued: queued.id };
  const more = { values: firstText(values), thread: thread.id, review: review.id };
  writeFileSync(
    join(folder, 'tasks.json'),
    JSON.stringify({ ids, more, text: await client.get(text.id) }, undefined, 2),
  );
  writeFileSync(join(folder, 'export.jsonl'), (await installation.cli(['audit', 'export'])).stdout);
  const dump = execFileSync(postgresProgram('pg_dump'), [installation.databaseUrl], { encoding: 'utf8' });
  // Comments, and commands that an older psql does not know.
  writeFileSync(join(folder, 'dump.sql'), dump.replace(/^(--|\\(un)?restrict ).*\n+/gm, ''));
  cpSync(join(installation.dataDir, 'files'), join(folder, 'files'), { recursive: true });
}

void Installation.withServers(SETTINGS).then((installation) =>
  capture(installation, join(FIXTURES, version)).finally(() => installation.remove()),
);

// The same work on a small store and on one with a million events, and the memory of the commands that read it all.
import { openSync } from 'node:fs';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { API_KEY, cleanEnvironment, CLI, Installation } from '../../test/support/installation';
import { inParallel, until } from '../../test/support/until';
import { connect, drive, memoryMb, round, sentence, timed, v1Send } from './load';

const EVENTS = 1_000_000;
const BATCH = 5000;

export async function run() {
  const installation = await Installation.withServers({ MAX_REQUESTS_PER_SECOND: 1_000_000 });
  try {
    const { url } = await installation.start(['gateway']);
    await installation.start(['pii-worker', 'retention-worker']);
    const client = connect(url, API_KEY, 64);
    const ids = [];
    const send = async () => ids.push((await client.call('SendMessage', v1Send(`/redact ${sentence()}`))).task.id);
    const stored = async () => (await installation.sql('SELECT count(*)::int FROM task_events'))[0].count;
    const measure = async () => {
      const events = await stored();
      const rate = async (call) => (await drive(64, 2, call).then(() => drive(64, 8, call))).perSecond;
      return {
        events,
        'send/s': await rate(send),
        'get/s': await rate(() => client.call('GetTask', { id: ids[Math.floor(Math.random() * ids.length)] })),
        'list/s': await rate(() => client.call('ListTasks', {})),
        ...(await upkeep(installation, client)),
        ...(await commands(installation)),
      };
    };

    await inParallel(2 * BATCH, 64, send);
    const small = await measure();
    await inParallel((EVENTS - (await stored())) / 4, 64, send);
    const large = await measure();
    console.table(
      Object.fromEntries(Object.keys(small).map((name) => [name, { small: small[name], large: large[name] }])),
    );
    await client.close();
  } finally {
    await installation.remove();
  }
}

/** A purge of tasks that expire together, and the recovery of tasks whose jobs were lost. */
async function upkeep(installation, client) {
  const [{ id: environmentId }] = await installation.sql('SELECT id FROM environments');
  const setTtl = (ttlHours) => client.request(`/api/environments/${environmentId}`, 'PATCH', { ttlHours });
  const count = async (state) =>
    Number((await installation.sql('SELECT sum(change) FROM task_counts WHERE state = $1', [state]))[0].sum);
  const signal = (name) => installation.processes.at(2).signal(name);

  // With the workers frozen, nothing is purged until all is due, and nothing is recovered until all is lost.
  const purged = await count('purged');
  await setTtl(10 / 3600);
  await inParallel(BATCH, 64, () => client.call('SendMessage', v1Send(`/redact ${sentence()}`)));
  await setTtl(null);
  signal('SIGSTOP');
  await sleep(11_000);
  signal('SIGCONT');
  const purgeSeconds = await timed(() => until(async () => (await count('purged')) === purged + BATCH, 120_000));

  signal('SIGSTOP');
  await inParallel(BATCH, 64, () =>
    client.call('SendMessage', v1Send(`/redact ${sentence()}`, { returnImmediately: true })),
  );
  await installation.wipeRedis();
  await sleep(11_000);
  signal('SIGCONT');
  const sweepSeconds = await timed(() =>
    until(async () => (await count('submitted')) + (await count('working')) === 0, 120_000),
  );
  return { 'purge/s': round(BATCH / purgeSeconds), 'recovered/s': round(BATCH / sweepSeconds) };
}

async function commands(installation) {
  const file = join(installation.folder, 'export.jsonl');
  const figures = {};
  for (const [name, ...args] of [
    ['export', 'audit', 'export'],
    ['verify export', 'audit', 'verify', file],
    ['verify', 'audit', 'verify'],
    ['rebuild', 'projections', 'rebuild'],
  ]) {
    const output = name === 'export' ? openSync(file, 'w') : 'ignore';
    const child = spawn(process.execPath, [CLI, ...args], {
      env: { ...cleanEnvironment(), BLOTTER_DATA_DIR: installation.dataDir },
      stdio: ['ignore', output, 'inherit'],
    });
    let peak = 0;
    const watch = setInterval(() => (peak = Math.max(peak, memoryMb([child.pid], 'Rss'))), 200);
    figures[`${name} s`] = await timed(() => once(child, 'exit'));
    figures[`${name} MB`] = peak;
    clearInterval(watch);
    if (child.exitCode !== 0) throw new Error(`${name} failed`);
  }
  return figures;
}

// The same work on a small store and on one with a million events, and the memory of the commands that read it all.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { API_KEY, cleanEnvironment, CLI, Installation } from '../../test/support/installation';
import { inParallel, until } from '../../test/support/until';
import { anyOf, connect, drive, memoryMb, round, sentence, takeTurns, timed, v1Send } from './load';

const EVENTS = Number(process.env.BENCH_EVENTS ?? 1_000_000);
const EVENTS_PER_TASK = 4;
const LEASE_SECONDS = 5;
const BATCH = 1000;

export async function run() {
  const stores = [new Store(), new Store()];
  const [small, large] = stores;
  try {
    await large.open();
    await large.fill(EVENTS / EVENTS_PER_TASK);
    // New processes for both, so that neither has had longer to warm up.
    await Promise.all(stores.map((store) => store.open()));
    await Promise.all(stores.map((store) => store.fill(4 * BATCH)));

    const rows = { 'events at first': { small: await small.events(), large: await large.events() } };
    const compare = (name, [small, large]) => (rows[name] = { small, large, ratio: round(large / small) });
    for (const [name, rounds] of [
      ['get', 9],
      ['list', 9],
      ['send', 9],
      ['purge', 5],
      ['recover', 5],
    ]) {
      const figures = await takeTurns(stores, rounds, async (store) => ({ perSecond: await store[name]() }));
      compare(
        `${name}/s`,
        figures.map(({ perSecond }) => perSecond),
      );
    }
    compare('events at last', [await small.events(), await large.events()]);
    for (const [name, args] of Object.entries(COMMANDS)) {
      const runs = [await small.command(args), await large.command(args)];
      for (const unit of ['seconds', 'MB'])
        compare(
          `${name}, ${unit}`,
          runs.map((figures) => figures[unit]),
        );
    }
    console.table(rows);
  } finally {
    await Promise.all(stores.map((store) => store.remove()));
  }
}

const EXPORT = 'export.jsonl';
const COMMANDS = {
  export: ['audit', 'export'],
  'verify an export': ['audit', 'verify', EXPORT],
  verify: ['audit', 'verify'],
  rebuild: ['projections', 'rebuild'],
};

/** An installation, and how many of each thing it does in a second. */
class Store {
  installation = new Installation({ MAX_REQUESTS_PER_SECOND: 1_000_000, LEASE_SECONDS });
  ids = [];
  apps = [];
  client;

  async open() {
    if (!this.client) await this.installation.holdServers();
    await this.client?.close();
    await Promise.all(this.apps.map((app) => app.stop()));
    this.apps = [];
    for (const name of ['gateway', 'pii-worker', 'retention-worker'])
      this.apps.push(await this.installation.start([name]));
    this.client = connect(this.apps[0].url, API_KEY, 64);
  }

  async remove() {
    await this.client?.close();
    await this.installation.remove();
  }

  submit = (configuration?) => this.client.call('SendMessage', v1Send(`/redact ${sentence()}`, configuration));
  fill = (tasks) => inParallel(tasks, 64, async () => void this.ids.push((await this.submit()).task.id));
  events = async () => (await this.installation.sql('SELECT count(*)::int FROM task_events'))[0].count;

  send = () => rateOf(() => this.submit());
  get = () => rateOf(() => this.client.call('GetTask', { id: anyOf(this.ids) }));
  list = () => rateOf(() => this.client.call('ListTasks', {}));

  /** Tasks that expired while the retention worker was frozen. */
  async purge() {
    const [{ id }] = await this.installation.sql('SELECT id FROM environments');
    const setTtl = (ttlHours) => this.client.request(`/api/environments/${id}`, 'PATCH', { ttlHours });
    const goal = (await this.count('purged')) + BATCH;
    return this.afterThaw(
      this.apps.slice(2),
      async () => {
        await setTtl(1e-6);
        await inParallel(BATCH, 64, () => this.submit());
        await setTtl(null);
      },
      async () => (await this.count('purged')) === goal,
    );
  }

  /** Tasks whose jobs were lost, from the sweep to their completion. */
  async recover() {
    const goal = (await this.count('completed')) + BATCH;
    return this.afterThaw(
      this.apps.slice(1),
      async () => {
        await inParallel(BATCH, 64, () => this.submit({ returnImmediately: true }));
        await sleep(LEASE_SECONDS * 1000);
        await this.installation.wipeRedis();
      },
      async () => (await this.count('completed')) === goal,
    );
  }

  async afterThaw(apps, prepare, isDone) {
    for (const app of apps) app.signal('SIGSTOP');
    await prepare().finally(() => apps.forEach((app) => app.signal('SIGCONT')));
    return round(BATCH / (await timed(() => until(isDone))));
  }

  async count(state) {
    return Number(
      (await this.installation.sql('SELECT sum(change) FROM task_counts WHERE state = $1', [state]))[0].sum,
    );
  }

  async command(args) {
    const { folder, dataDir } = this.installation;
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: folder,
      env: { ...cleanEnvironment(), BLOTTER_DATA_DIR: dataDir },
      stdio: ['ignore', args === COMMANDS.export ? openSync(join(folder, EXPORT), 'w') : 'ignore', 'inherit'],
    });
    let MB = 0;
    const watch = setInterval(() => (MB = Math.max(MB, memoryMb([child.pid], 'Rss'))), 200);
    const seconds = await timed(() => once(child, 'exit'));
    clearInterval(watch);
    if (child.exitCode !== 0) throw new Error(`blotter ${args.join(' ')} failed`);
    return { seconds, MB };
  }
}

const rateOf = async (call) => (await drive(64, 1, call)).perSecond;

// Waiting sends and gets, beside the official SDK's server. Both use the same PostgreSQL, with fsync on.
import { API_KEY, freePort, Installation } from '../../test/support/installation';
import { anyOf, connect, cpuMs, drive, round, sentence, takeTurns, v1Send, withDescendants } from './load';

const SECONDS = Number(process.env.BENCH_SECONDS ?? 3);
const ROUNDS = 7;

export async function run() {
  const installation = new Installation({ MAX_REQUESTS_PER_SECOND: 1_000_000 });
  try {
    const blotter = await installation.start();
    const peer = await startPeer(installation);
    const [{ fsync, commit }] = await installation.sql(
      `SELECT current_setting('fsync') AS fsync, current_setting('synchronous_commit') AS commit`,
    );
    console.log(
      `fsync ${fsync}, synchronous_commit ${commit}, the median of ${ROUNDS} rounds of ${SECONDS} s after a warm-up`,
    );

    const postgres = () => withDescendants(installation.postgresPid);
    const redis = Number(/process_id:(\d+)/.exec(await installation.redis((client) => client.info()))[1]);
    const appOf = (name) => () => [blotter.apps.find((app) => app.name.includes(name)).pid];
    const rows = await compare([
      contender('SDK', peer.url, { server: () => [peer.child.pid], postgres }),
      contender('Blotter', blotter.url, {
        server: appOf('gateway'),
        workers: appOf('worker'),
        postgres,
        redis: () => [redis],
      }),
    ]);
    console.table(rows);
    for (const ours of rows.filter(({ name }) => name === 'Blotter')) {
      const theirs = rows.find(({ call, connections }) => call === ours.call && connections === ours.connections);
      console.log(
        `${ours.call} at ${ours.connections}: ${round(ours.perSecond / theirs.perSecond)} times the SDK's rate`,
      );
    }
  } finally {
    await installation.remove();
  }
}

async function startPeer(installation) {
  await installation.sql('CREATE DATABASE peer');
  const databaseUrl = installation.databaseUrl.replace('/postgres?', '/peer?');
  const migration = installation.node(['node_modules/@a2a-js/sdk/dist/cli/a2a_db.js', 'upgrade', '--url', databaseUrl]);
  if ((await migration.exited) !== 0) throw new Error(migration.output);
  const port = await freePort();
  const peer = await installation.node(['bench/server/peer.mjs', String(port), databaseUrl]).printed(/listening/);
  return Object.assign(peer, { url: `http://127.0.0.1:${port}` });
}

function contender(name, url, processes) {
  const client = connect(url, API_KEY, 64);
  const ids = [];
  const calls = {
    async send() {
      const { task } = await client.call('SendMessage', v1Send(`/redact ${sentence()}`));
      if (task.status.state !== 'TASK_STATE_COMPLETED' || task.artifacts.length !== 1)
        throw new Error(`${name} left a task ${task.status.state}`);
      ids.push(task.id);
    },
    get: () => client.call('GetTask', { id: anyOf(ids) }),
  };
  async function measure(call, connections) {
    const before = Object.values(processes).map((pids) => cpuMs(pids()));
    const { count, ...figures } = await drive(connections, SECONDS, calls[call]);
    const cpu = Object.entries(processes).map(([part, pids], index) => [
      `${part} CPU ms`,
      round((cpuMs(pids()) - before[index]) / count),
    ]);
    return { name, call, connections, ...figures, ...Object.fromEntries(cpu) };
  }
  return { client, calls, measure };
}

async function compare(contenders) {
  const rows = [];
  for (const [call, connections, warmUpSeconds] of [
    ['send', 64, 30],
    ['send', 1, 8],
    ['get', 64, 6],
  ]) {
    for (const { calls } of contenders) await drive(connections, warmUpSeconds, calls[call]);
    rows.push(...(await takeTurns(contenders, ROUNDS, ({ measure }) => measure(call, connections))));
  }
  await Promise.all(contenders.map(({ client }) => client.close()));
  return rows;
}

// The start, the idle footprint, and memory over ten minutes at full load.
import { setTimeout as sleep } from 'node:timers/promises';
import { API_KEY, Installation } from '../../test/support/installation';
import { connect, drive, memoryMb, sentence, timed, v1Send, withDescendants } from './load';

const MINUTES = Number(process.env.BENCH_MINUTES ?? 10);

export async function run() {
  const installation = new Installation();
  try {
    await (await installation.start()).stop();
    let blotter;
    const readySeconds = await timed(async () => (blotter = await installation.start()));
    await sleep(30_000);
    console.table([
      { readySeconds, 'idle PSS MB, servers included': memoryMb(withDescendants(blotter.child.pid), 'Pss') },
    ]);

    const client = connect(blotter.url, API_KEY, 64);
    const send = async () => {
      const { status } = (await client.call('SendMessage', v1Send(`/redact ${sentence()}`))).task;
      if (status.state !== 'TASK_STATE_COMPLETED') throw new Error(`A task was left ${status.state}`);
    };
    const rssOf = (name) => memoryMb([blotter.apps.find((app) => app.name.includes(name)).pid], 'Rss');
    const rows = {};
    for (let minute = 1; minute <= MINUTES; minute++) {
      rows[minute] = { ...(await drive(64, 60, send)), 'gateway MB': rssOf('gateway'), 'workers MB': rssOf('worker') };
    }
    console.table(rows);
    console.log(`${blotter.stderr.match(/"level":[45]0/g)?.length ?? 0} warnings or errors were logged`);
    await client.close();
  } finally {
    await installation.remove();
  }
}

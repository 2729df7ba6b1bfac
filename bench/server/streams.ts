// A gateway's memory with many open streams, each on a task of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import { API_KEY, Installation } from '../../test/support/installation';
import { inParallel, until } from '../../test/support/until';
import { connect, cpuMs, memoryMb, round, sentence, v1Send } from './load';

const STREAMS = 5000;
const HOLD_SECONDS = 20;

export async function run() {
  const installation = await Installation.withServers();
  try {
    const gateway = await installation.start(['gateway']);
    const pids = [gateway.apps[0].pid];
    const idleMb = memoryMb(pids, 'Rss');
    const client = connect(gateway.url, API_KEY, STREAMS);
    const streams = [];
    const accepted = async () =>
      (await installation.sql(`SELECT count(*)::int FROM stream_heads WHERE state = 'submitted'`))[0].count;
    await inParallel(STREAMS / 500, 1, async () => {
      const call = () => ({
        jsonrpc: '2.0',
        id: 1,
        method: 'SendStreamingMessage',
        params: v1Send(`/redact ${sentence()}`),
      });
      for (let count = 0; count < 500; count++) streams.push(client.request('/a2a', 'POST', call()));
      await until(async () => (await accepted()) === streams.length);
    });

    const cpuBefore = cpuMs(pids);
    let openMb = 0;
    for (let second = 0; second < HOLD_SECONDS; second++, await sleep(1000))
      openMb = Math.max(openMb, memoryMb(pids, 'Rss'));
    const idleCpu = round((cpuMs(pids) - cpuBefore) / (HOLD_SECONDS * 10));

    await installation.start(['pii-worker']);
    const completed = (await Promise.all(streams)).filter((events) => events.includes('TASK_STATE_COMPLETED')).length;
    console.table([
      {
        streams: STREAMS,
        completed,
        'idle MB': idleMb,
        'open MB': openMb,
        'after MB': memoryMb(pids, 'Rss'),
        'CPU % while open': idleCpu,
      },
    ]);
    await client.close();
  } finally {
    await installation.remove();
  }
}

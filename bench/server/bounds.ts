// Memory and another organization's latency, while one asks for far more than a process could hold.
import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, request } from 'undici';
import { firstText, NO_WAIT, sendParams } from '../../test/support/client';
import { API_KEY, Installation } from '../../test/support/installation';
import { inParallel, times, until } from '../../test/support/until';
import { median } from '../../test/support/wal';
import { connect, peakMemoryMb, round, sentence, v1Send, withDescendants } from './load';

const FILLER = 'the parcel was left at the door and nobody signed for it, so we asked again. ';
/** Half a megabyte. */
const part = () => `${sentence()} ${FILLER.repeat(6480)}`;

export async function run() {
  const installation = new Installation();
  const dispatcher = new Agent();
  try {
    const blotter = await installation.start();
    const { client, url } = blotter;
    const quiet = connect(url, (await installation.json('org', 'create', 'Quiet')).apiKey, 1);
    // Half of each is the message, and half its redaction.
    const tasks = await inParallel(10, 1, async () => {
      const { id } = await client.send(['/redact', ...times(15, part)], { contextId: 'large', ...NO_WAIT });
      await until(async () => (await installation.events(id)).at(-1).type === 'task.completed', 600_000);
      const task = await client.get(id);
      return { id, bytes: JSON.stringify(task).length, token: /\[\w+\]/.exec(firstText(task))[0] };
    });
    console.log(`Ten tasks of ${round(tasks[0].bytes / 1e6)} MB in one context`);

    /** Reads the answer without keeping it, since the client shares the cores. */
    async function call(pieces, version = '0.3') {
      const length = pieces.reduce((sum, piece) => sum + Buffer.byteLength(piece), 0);
      const headers = {
        'content-type': 'application/json',
        'content-length': String(length),
        'a2a-version': version,
        'x-api-key': API_KEY,
      };
      const { statusCode, body } = await request(`${url}/a2a`, {
        method: 'POST',
        headers,
        body: Readable.from(pieces),
        dispatcher,
      });
      let start = '';
      for await (const chunk of body) start ||= chunk.toString('utf8', 0, 2000);
      return statusCode === 429 ? '429' : start.includes('"result"') ? start : 'failed';
    }
    const rpc = (method, params) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    const [head, rest] = rpc(
      'message/send',
      sendParams(['/redact', ...times(30, part)], { messageId: 'ID', ...NO_WAIT }),
    ).split('"ID"');
    const upload = Buffer.from(rest);
    const restore = sendParams.bind(null, `/restore ${tasks.map(({ token }) => token).join(' ')}`);
    const kinds = {
      get: times(300, (index) => call([rpc('tasks/get', { id: tasks[index % 10].id })])),
      send: times(30, () => call([`${head}"${randomUUID()}"`, upload])),
      list: times(10, () =>
        call([rpc('ListTasks', { contextId: 'large', includeArtifacts: true, historyLength: 9 })], '1.0'),
      ),
      restore: times(48, async () => {
        const answer = await call([rpc('message/send', restore({ contextId: 'large' }))]);
        return answer === '429' || answer.includes('"unknownTokens":[]') ? answer : 'failed';
      }),
    };

    let busy = true;
    const began = performance.now();
    const outcomes = Promise.all(
      Object.entries(kinds).map(async ([kind, calls]) => {
        const ends = await Promise.all(calls.map((each) => each.catch(() => 'failed')));
        const [refused, failed] = ['429', 'failed'].map((end) => ends.filter((each) => each === end).length);
        return {
          kind,
          answered: ends.length - refused - failed,
          'got 429': refused,
          failed,
          seconds: round((performance.now() - began) / 1000),
        };
      }),
    ).finally(() => (busy = false));
    const latencies = [];
    for (; busy; await sleep(50)) {
      const start = performance.now();
      await quiet.call('SendMessage', v1Send(`/redact ${sentence()}`));
      latencies.push(performance.now() - start);
    }

    console.table(await outcomes);
    console.table([
      {
        "the other's sends": latencies.length,
        medianMs: round(median(latencies)),
        worstMs: round(Math.max(...latencies)),
      },
    ]);
    console.table(
      blotter.apps.map(({ pid, name }) => {
        const [own, ...children] = withDescendants(pid).map(peakMemoryMb);
        return {
          app: name.includes('worker') ? 'workers' : name,
          peakMb: own,
          'largest child': Math.max(0, ...children),
        };
      }),
    );
    await quiet.close();
  } finally {
    await dispatcher.destroy();
    await installation.remove();
  }
}

// What reads and long threads cost in write-ahead log.
import { api, newKey } from '../../test/access/support';
import { inlineFile, WAIT } from '../../test/support/client';
import { Installation } from '../../test/support/installation';
import { inParallel, times } from '../../test/support/until';
import { walOf } from '../../test/support/wal';
import { round, sentence, timed } from './load';

export async function run() {
  const installation = new Installation();
  try {
    const { client } = await installation.start();
    const meanOf = async (count, work) => round((await walOf(installation, () => inParallel(count, 1, work))) / count);
    const reviewer = await newKey(client, ['a2a', 'restore']);
    const large = await client.send(
      ['/redact', inlineFile('a.txt', sentence()), ...times(3, () => '. '.repeat(200_000))],
      WAIT,
    );
    const { id: taskId } = await client.send(`/redact ${sentence()}`);

    const thread = [];
    for (let sent = 1; sent < 1000; sent += 111) {
      let bytes;
      const say = () => client.at('/rest/a2a').send(sentence(), { taskId, ...WAIT });
      const seconds = await timed(async () => (bytes = await meanOf(111, say)));
      thread.push({ messages: `${sent + 1} to ${sent + 111}`, 'bytes each': bytes, 'ms each': round(seconds / 0.111) });
    }
    console.table(thread);

    const rows = {
      'a download from a 2.4 MB task': await meanOf(200, async () =>
        (await fetch(large.artifacts[0].parts[0].file.uri)).text(),
      ),
      "a reviewer's get of it": await meanOf(200, () => reviewer.get(large.id)),
      "a reviewer's get of the thread": await meanOf(200, () => reviewer.get(taskId, 1)),
      'a short task': await meanOf(200, () => client.send(`/redact ${sentence()}`)),
    };
    const [{ environments }] = (await api(client, 'GET', '/api/workspaces')).workspaces;
    const policy = { always: times(10_000, (index) => `project ${index}`) };
    await api(client, 'PATCH', `/api/environments/${environments[0].id}`, { policy });
    rows['a short task under 10,000 terms'] = await meanOf(200, () => client.send(`/redact ${sentence()}`));
    console.table(Object.entries(rows).map(([what, bytes]) => ({ what, 'bytes each': bytes })));
  } finally {
    await installation.remove();
  }
}

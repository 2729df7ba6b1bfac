// How long one organization's task takes while another holds every slot of its queue, under default settings.
import { setTimeout as sleep } from 'node:timers/promises';
import { api, newOrganization, SKILLS } from '../../test/access/support';
import { inlineFile, NO_WAIT, WAIT } from '../../test/support/client';
import { startFileServer } from '../../test/support/file-server';
import { Installation } from '../../test/support/installation';
import { startReceiver } from '../../test/support/receiver';
import { inParallel, times, until } from '../../test/support/until';
import { round, sentence } from './load';

export async function run() {
  const installation = new Installation({ SKILLS, EGRESS_ALLOW: '127.0.0.1' });
  const files = await startFileServer(installation.folder);
  const [alive, ...dead] = await Promise.all(times(31, (index) => startReceiver(index ? 'hang' : 200)));
  try {
    const { client: busy } = await installation.start([], { NODE_EXTRA_CA_CERTS: files.certificate });
    const { client: quiet } = await newOrganization(busy);
    const prose = times(4000, sentence).join(' ');
    const pushTo = ({ url }) => ({ configuration: { pushNotificationConfig: { url } } });
    const done = (parts) => () => quiet.send(parts, WAIT);
    const longList = times(10_000, (index) => `term ${index} `.padEnd(200, 'x'));
    const { client: lister, environmentId } = await newOrganization(busy);
    await api(lister, 'PATCH', `/api/environments/${environmentId}`, { policy: { always: longList } });
    const adding = (term) => ({ metadata: { blotter: { policy: { always: [term] } } }, ...NO_WAIT });
    const floods = {
      text: [3000, () => busy.send(`/redact ${prose.slice(0, 9000)}`, NO_WAIT), done(`/redact ${sentence()}`)],
      'text, with term lists': [
        100,
        (index) => lister.send(`/redact ${sentence()}`, adding(`term ${index}`)),
        done(`/redact ${sentence()}`),
        lister,
      ],
      agent: [300, () => busy.send('/hang', NO_WAIT), done('/echo a')],
      attachments: [
        50,
        () => busy.send(files.serve('/never.txt', () => undefined)),
        done(inlineFile('a.txt', sentence())),
      ],
      files: [
        6,
        () => busy.send(times(12, (index) => inlineFile(`${index}.txt`, prose))),
        done(inlineFile('a.txt', sentence())),
      ],
      'long-text': [
        6,
        () => busy.send(['/redact', ...times(12, () => prose)], NO_WAIT),
        done(`/redact ${prose.slice(0, 12_000)}`),
      ],
      webhooks: [
        6000,
        (index) => busy.send('hello', pushTo(dead[index % 30])),
        async () => {
          const { id } = await quiet.send('hello', pushTo(alive));
          await until(() => alive.received.some(({ body }) => body.id === id));
        },
      ],
    };

    const rows = [];
    for (const [queue, [count, flood, probe, owner = busy]] of Object.entries(floods)) {
      const tasks = await inParallel(count, 4, flood);
      const [starts, ends] = [[], []];
      for (let probes = 0; probes < 5; probes++, await sleep(300)) {
        const began = Date.now();
        const task = await probe();
        ends.push(Date.now() - began);
        const claims = task
          ? (await installation.events(task.id)).filter(({ type }) => type === 'attempt.claimed')
          : [];
        const claim = queue === 'attachments' ? claims[0] : claims.at(-1);
        starts.push(claim ? Date.parse(claim.at) - began : ends.at(-1));
      }
      rows.push({
        queue,
        flood: count,
        'worst start, ms': round(Math.max(...starts)),
        'worst end, ms': round(Math.max(...ends)),
      });
      await inParallel(count, 8, (index) => api(owner, 'DELETE', `/api/tasks/${tasks[count - 1 - index].id}`));
    }
    console.table(rows);
  } finally {
    for (const server of [files, alive, ...dead]) server.close();
    await installation.remove();
  }
}

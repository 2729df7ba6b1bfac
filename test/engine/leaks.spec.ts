import { data, inlineFile, sendParams, WAIT } from '../support/client';
import { API_KEY, freePort, Installation } from '../support/installation';
import { leakFinder } from '../support/leaks';
import { until } from '../support/until';

const installation = new Installation({ SKILLS: 'test/support/skills.mjs', EGRESS_ALLOW: '127.0.0.1' });
let blotter, leaks;
beforeAll(async () => {
  blotter = await installation.start();
  leaks = await leakFinder(installation);
});
afterAll(async () => {
  leaks.close();
  await installation.remove();
});

it('stores and logs nothing that a task was sent, in clear or encoded', async () => {
  const { client } = blotter;
  const values = [];
  const planted = (place) => values[values.push(`planted.${place}.q7@example.com`) - 1];
  const deadEnd = `https://127.0.0.1:${await freePort()}`;

  const task = await client.send(
    [
      `/redact Mail ${planted('text')}`,
      data({ [planted('key')]: planted('data') }),
      inlineFile(`${planted('name')}.txt`, planted('file')),
    ],
    {
      messageId: planted('message'),
      contextId: planted('context'),
      referenceTaskIds: [planted('reference')],
      metadata: {
        other: planted('metadata'),
        blotter: { title: planted('title'), policy: { always: [planted('always')], never: [planted('never')] } },
      },
      configuration: {
        blocking: true,
        pushNotificationConfig: {
          id: planted('hook'),
          url: `${deadEnd}/${planted('url')}`,
          token: planted('token'),
          authentication: { schemes: ['Bearer'], credentials: planted('credentials') },
        },
      },
    },
  );
  expect(task.artifacts).toHaveLength(3);
  const others = await Promise.all([
    client.send(`/restore ${task.artifacts[0].parts[0].text}`, { contextId: task.contextId }),
    client.send(`/detect ${planted('found')}`),
    client.send(`/throw ${planted('thrown')}`),
    client.send({ kind: 'file', file: { uri: `${deadEnd}/${planted('path')}.txt?${planted('query')}` } }, WAIT),
    client.send(inlineFile('broken.json', `{"${planted('broken')}": `), WAIT),
  ]);
  expect(others.map(({ status }) => status.state)).toEqual(['completed', 'completed', 'failed', 'failed', 'failed']);
  await client.http('/a2a', { body: `{"${planted('unparsable')}` });
  await client.rpc('message/send', sendParams('a', { role: planted('role') }));
  await until(() => blotter.output.includes('A webhook was not delivered'));

  expect(await leaks.find(values)).toEqual([]);
});

it('prints the first key, and stores only its hash', async () => {
  expect(await leaks.find([API_KEY])).toEqual(['logs']);
});

it('would find a value that did leak', async () => {
  const control = 'planted.control.q7@example.com';
  await installation.sql(`INSERT INTO installation_keys VALUES ('control', $1)`, [Buffer.from(control)]);
  await installation.redis((redis) => redis.set('control', Buffer.from(`x${control}`).toString('base64')));
  await installation.node(['--print', `'${control}'`]).exited;
  expect(await leaks.find([control])).toEqual(['database', 'data folder', 'redis', 'logs']);
});

import { api, newOrganization } from '../access/support';
import { firstText, NO_WAIT } from '../support/client';
import { Installation } from '../support/installation';
import { until } from '../support/until';

let installation, gateway, client, sound, damaged;
const damageKey = ({ id }) =>
  installation.sql('UPDATE task_keys SET wrapped = set_byte(wrapped, 0, get_byte(wrapped, 0) # 1) WHERE task_id = $1', [
    id,
  ]);

beforeAll(async () => {
  installation = await Installation.withServers({ LEASE_SECONDS: 1, MASTER_KEY: 'o'.repeat(32) });
  gateway = await installation.start(['gateway', 'retention-worker']);
  ({ client } = gateway);
});
afterAll(() => installation.remove());

it('fails a waiting task whose key is damaged, so that it is purged in time', async () => {
  const waiting = await client.send('/redact a', NO_WAIT);
  await damageKey(waiting);
  await installation.start(['pii-worker']);
  await until(async () => (await installation.events(waiting.id)).at(-1).type === 'task.failed');
});

describe('a task whose key is damaged', () => {
  beforeAll(async () => {
    sound = await client.send('/redact ana@example.com', { contextId: 'shared' });
    damaged = await client.send('/redact bo@example.com', { contextId: 'shared' });
    await damageKey(damaged);
  });

  it('says so, to its own organization only', async () => {
    await expect(client.get(damaged.id)).rejects.toThrow(`key or content of task ${damaged.id} is damaged`);
    await expect((await newOrganization(client)).client.get(damaged.id)).rejects.toMatchObject({ code: -32001 });
  });

  it('breaks no list, and no other task of its context', async () => {
    const { tasks } = await client.call('ListTasks', {}, { 'a2a-version': '1.0' });
    expect(tasks.map(({ id }) => id)).toEqual([sound.id]);
    const restored = await client.send(`/restore ${firstText(sound)} ${firstText(damaged)}`, { contextId: 'shared' });
    expect(firstText(restored)).toBe(`ana@example.com ${firstText(damaged)}`);
    expect((await client.send('/redact c', { contextId: 'shared' })).status.state).toBe('completed');
  });

  it('is named by a rotation, which goes on', async () => {
    const settings = { MASTER_KEY: `${'n'.repeat(32)},${'o'.repeat(32)}` };
    expect(await installation.cli(['master-key', 'rotate'], { settings })).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(damaged.id),
    });
    ({ client } = await installation.start(['gateway'], { MASTER_KEY: 'n'.repeat(32) }));
    expect(firstText(await client.get(sound.id))).toBe(firstText(sound));
  });

  it('can be erased', async () => {
    await api(client, 'DELETE', `/api/tasks/${damaged.id}`);
    expect(await installation.sql('SELECT FROM task_payloads WHERE task_id = $1', [damaged.id])).toEqual([]);
  });
});

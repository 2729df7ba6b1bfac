import { loadSettings, privateSockets } from '.';

describe('loadSettings', () => {
  it('has safe defaults', () => {
    expect(loadSettings({})).toMatchObject({
      host: '127.0.0.1',
      port: 8410,
      publicUrl: 'http://127.0.0.1:8410',
      taskTtlHours: 72,
      egressAllow: [],
    });
  });

  it('reads numbers, lists and the older name of the TTL', () => {
    const settings = loadSettings({
      BLOTTER_HOST: '::1',
      BLOTTER_PORT: '9000',
      BLOTTER_EGRESS_ALLOW: 'a, b,',
      SOLAR_A2A_TASK_TTL_HOURS: '0.5',
    });
    expect(settings).toMatchObject({ publicUrl: 'http://[::1]:9000', egressAllow: ['a', 'b'], taskTtlHours: 0.5 });
    expect(loadSettings({ BLOTTER_TASK_TTL_HOURS: '0', SOLAR_A2A_TASK_TTL_HOURS: '5' }).taskTtlHours).toBe(0);
  });

  it.each([
    [{ BLOTTER_PORT: 'http' }, 'BLOTTER_PORT must be an integer'],
    [{ BLOTTER_PORT: '70000' }, 'BLOTTER_PORT must not be greater than 65535'],
    [{ BLOTTER_TASK_TTL_HOURS: '-1' }, 'BLOTTER_TASK_TTL_HOURS must not be less than 0'],
    [{ BLOTTER_PROTOCOL_MODE: 'v2' }, 'both, v1_only, v03_only'],
    [{ BLOTTER_PUBLIC_URL: 'example.com' }, 'BLOTTER_PUBLIC_URL must start with http://'],
    [{ BLOTTER_BOOTSTRAP_KEY: 'short' }, 'BLOTTER_BOOTSTRAP_KEY must be longer'],
    [{ BLOTTER_REDIS_URL: 'redis://r' }, 'come together'],
    [{ BLOTTER_DATABASE_URL: 'postgres://d', BLOTTER_REDIS_URL: 'redis://r' }, 'BLOTTER_MASTER_KEY is required'],
  ])('refuses %j', (environment, message) => {
    expect(() => loadSettings(environment)).toThrow(message);
  });
});

it('keeps sockets out of a data folder whose path is too long for them', () => {
  expect(privateSockets('/srv/blotter').folder).toBe('/srv/blotter/run');
  expect(privateSockets(`/${'x'.repeat(100)}`).supervisor.length).toBeLessThan(100);
});

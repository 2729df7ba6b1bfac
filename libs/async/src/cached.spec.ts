import { cached } from '.';

describe('cached', () => {
  let now, lookUps, get;

  beforeEach(() => {
    [now, lookUps] = [0, []];
    jest.spyOn(performance, 'now').mockImplementation(() => now);
    get = cached(100, () => new Promise((resolve, reject) => lookUps.push({ resolve, reject })));
  });
  afterEach(() => jest.restoreAllMocks());

  async function answered(value) {
    const answer = get('key');
    lookUps.at(-1).resolve(value);
    return answer;
  }

  it('shares a look-up until its time is up', async () => {
    await answered('old');
    now = 50;
    expect(await get('key')).toBe('old');
    now = 101;
    expect(await answered('new')).toBe('new');
    expect(lookUps).toHaveLength(2);
  });

  it('renews an answer in use without making its callers wait', async () => {
    await answered('old');
    now = 90;
    expect(await answered('new')).toBe('old');
    now = 150;
    expect(await get('key')).toBe('new');
    expect(lookUps).toHaveLength(2);
  });

  it('never gives an answer past its time, however late the renewal is', async () => {
    await answered('old');
    now = 90;
    await get('key');
    now = 101;
    expect(await answered('newest')).toBe('newest');
    lookUps[1].resolve('overtaken');
    await Promise.resolve();
    expect(await get('key')).toBe('newest');
  });

  it('keeps no failure', async () => {
    const failing = get('key');
    lookUps[0].reject(new Error('down'));
    await expect(failing).rejects.toThrow('down');
    expect(await answered('up')).toBe('up');
  });
});

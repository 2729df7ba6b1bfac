import { readTokens, takeAll, TokenCollector } from './token-file';

const tokens = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`[X_${index}]`, `Zoë\t"${index}"\n😀\ud800`]));

function collect(given: Record<string, string>, collector = new TokenCollector()) {
  for (const [token, value] of Object.entries(given)) collector.set(token, value);
  return takeAll(() => Promise.resolve(collector.take()));
}

const inPieces = (file: Buffer, size: number) =>
  Array.from({ length: Math.ceil(file.length / size) }, (_, index) => file.subarray(index * size, (index + 1) * size));

describe('token files', () => {
  it.each([2001, 60_000])('give back each of %d tokens, which are then not handed over again', async (count) => {
    const collector = new TokenCollector();
    const file = (await collect(tokens(count), collector)) as Buffer;
    expect(await readTokens(inPieces(file, 999), () => true)).toEqual(tokens(count));
    expect(await collect(tokens(3), collector)).toEqual(tokens(3));
  });

  it('open when they are not compressed, and give only what is wanted', async () => {
    const file = Buffer.from('[X_1]\t"Ana"\n[X_2]\t"Zoë"\n');
    expect(await readTokens(inPieces(file, 1), (token) => token === '[X_2]')).toEqual({ '[X_2]': 'Zoë' });
  });

  it('fail when their store does', async () => {
    const file = (await collect(tokens(5000))) as Buffer;
    async function* broken() {
      yield file.subarray(0, 100);
      await Promise.reject(new Error('The store is gone'));
    }
    await expect(readTokens(broken(), () => true)).rejects.toThrow('The store is gone');
  });
});

import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { openFrames, sealFrames } from './frames';

const key = randomBytes(32);
const MB = 1 << 20;

function reopen(frames, chunkSize = 300_000, place = 'blob') {
  const sealed = Buffer.concat(frames);
  const chunks = Array.from({ length: Math.ceil(sealed.length / chunkSize) }, (_, index) =>
    sealed.subarray(index * chunkSize, (index + 1) * chunkSize),
  );
  return buffer(openFrames(key, place, Readable.from(chunks)));
}

describe('sealed frames', () => {
  it.each([0, 1, MB - 1, MB, MB + 1, 3 * MB])('give back %d bytes, however they are read', async (size) => {
    const bytes = randomBytes(size);
    for (const chunkSize of [65_536, 5 * MB])
      expect((await reopen(sealFrames(key, 'blob', bytes), chunkSize)).equals(bytes)).toBe(true);
  });

  it('do not open when cut at a frame, reordered or moved', async () => {
    const [first, second, last] = sealFrames(key, 'blob', randomBytes(2 * MB + 5));
    await expect(reopen([first, second])).rejects.toThrow();
    await expect(reopen([second, first, last])).rejects.toThrow();
    await expect(reopen([first, second, last], MB, 'other')).rejects.toThrow();
  });
});

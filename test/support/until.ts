import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until the probe gives something truthy, and gives that. */
export async function until(probe, timeoutMs = 90_000) {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(25)) {
    const result = await probe();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${probe}`);
  }
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Runs `count` jobs, `width` at a time. */
export async function inParallel(count, width, job) {
  const results = [];
  let next = 0;
  const lane = async () => {
    for (let index; (index = next++) < count;) results[index] = await job(index);
  };
  await Promise.all(times(width, lane));
  return results;
}

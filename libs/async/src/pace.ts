import { setImmediate as afterThisTurn, setTimeout as sleep } from 'node:timers/promises';

const LARGE_BYTES = 1_000_000;
const MAX_GAP_MS = 200;

// There is one event loop in a process, and so one line.
let line: Promise<unknown> = Promise.resolve();

/**
 * Await it before parsing, sealing or serializing this many bytes. Large pieces of such work then come one at a time,
 * each followed by a gap as long as itself. A short call needs many turns of the event loop, and would otherwise wait
 * for a large piece in each.
 */
export function pace(bytes: number): Promise<unknown> | undefined {
  if (bytes < LARGE_BYTES) return undefined;
  const turn = line;
  line = turn.then(async () => {
    const began = performance.now();
    await afterThisTurn();
    await sleep(Math.min(performance.now() - began, MAX_GAP_MS));
  });
  return turn;
}

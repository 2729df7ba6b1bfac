import { setImmediate as afterThisTurn, setTimeout as sleep } from 'node:timers/promises';

const LARGE_BYTES = 1_000_000;
const MAX_GAP_MS = 500;
const ARRIVALS = { lullMs: 20, maxWaitMs: 500 };

// There is one event loop in a process, and so one line.
let line: Promise<unknown> = Promise.resolve();
let lastArrival = -Infinity;

/** Node accepts one connection in each turn of its loop, so large work lets a burst of them in first. */
export function noteArrival(): void {
  lastArrival = performance.now();
}

async function afterArrivals(): Promise<void> {
  const deadline = performance.now() + ARRIVALS.maxWaitMs;
  while (performance.now() < Math.min(lastArrival + ARRIVALS.lullMs, deadline)) await sleep(ARRIVALS.lullMs);
}

/**
 * Await it before parsing, sealing or serializing this many bytes. Large pieces of such work then come one at a time,
 * each followed by a gap twice as long as itself. A short call needs many turns of the event loop, and would otherwise wait
 * for a large piece in each.
 */
export function pace(bytes: number): Promise<unknown> | undefined {
  if (bytes < LARGE_BYTES) return undefined;
  const turn = line.then(afterArrivals);
  line = turn.then(async () => {
    const began = performance.now();
    await afterThisTurn();
    await sleep(Math.min(2 * (performance.now() - began), MAX_GAP_MS));
  });
  return turn;
}

// A thread of the sandbox process, since its main thread may be busy for minutes.
import { rmSync, writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { ALARM_FD } from './sandbox-protocol';

const [maxBytes, scratch] = workerData as [number, string];
const parent = process.ppid;

setInterval(() => {
  const orphaned = process.ppid !== parent;
  // The resident size covers WebAssembly and buffers, which a heap limit does not.
  if (!orphaned && process.memoryUsage.rss() <= maxBytes) return;
  if (orphaned) rmSync(scratch, { recursive: true, force: true });
  else writeSync(ALARM_FD, '!');
  // The whole group, so that a converter goes too.
  process.kill(-process.pid, 'SIGKILL');
}, 100);

import { within } from '@blotter/async';
import { loadSettings, type Settings } from '@blotter/config';
import { invalid } from '@blotter/errors';
import { PrivateServers, Supervised } from '@blotter/local-servers';
import { fork } from 'node:child_process';
import { APPS } from './apps';
import type { FirstStart } from './first-start';
import { printWelcome } from './welcome';

/** Runs the servers and the apps until a signal comes, and then stops them in the opposite order. */
export async function supervise(named: string[]): Promise<void> {
  const settings = loadSettings();
  const stopRequested = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  const names = named.length > 0 ? [...new Set(named)] : APPS;
  let first: FirstStart | undefined;
  const apps = processesFor(names, settings, (made) => (first = made));
  const servers = await PrivateServers.open(settings);
  try {
    if (servers && !servers.isOwner && named.length === 0) {
      throw invalid(
        `${settings.dataDir} is in use by another \`blotter start\`. Stop that one, or set another BLOTTER_DATA_DIR.`,
      );
    }
    const failure = (await Promise.allSettled(apps.map((app) => app.start()))).find(
      (start) => start.status === 'rejected',
    );
    if (names.includes('gateway')) printWelcome(settings, first, !failure);
    // Ctrl-C during the start ends the apps too, which is no failure.
    if (failure && !(await within(0, stopRequested))) throw failure.reason;
    await stopRequested;
  } finally {
    await Promise.all(apps.map((app) => app.stop()));
    await servers?.close();
  }
}

/** The gateway has a process to itself. The workers share one, since each process costs memory and time to start. */
function processesFor(names: string[], settings: Settings, onFirstStart: (made: FirstStart) => void): Supervised[] {
  const groups = [names.filter((name) => name === 'gateway'), names.filter((name) => name !== 'gateway')].filter(
    ({ length }) => length > 0,
  );
  return groups.map((group) => {
    const name = group.length > 1 ? 'workers' : group[0]!;
    // One port cannot serve two processes, and the gateway has its probes on its own.
    const env = name === 'gateway' && groups.length > 1 ? { ...process.env, BLOTTER_OPS_PORT: '' } : process.env;
    return new Supervised({
      name,
      launch: () =>
        fork(require.resolve('./app-main.js'), group, { env, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] }),
      ready: (child) =>
        new Promise((resolve) =>
          child.on('message', (message) => (message === 'ready' ? resolve(true) : onFirstStart(message as FirstStart))),
        ),
      failure: () => invalid(`The ${name} did not start. The cause is above.`),
      stopSignal: 'SIGTERM',
      stopTimeoutMs: (settings.drainSeconds + 5) * 1000,
    });
  });
}

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

/**
 * Starts a webhook receiver, a downstream agent and a pair of Redis servers, in a process of their own. Node accepts one
 * connection in each turn of its event loop, so beside the load they would leave the fleet's calls waiting for a minute.
 */
export async function startOutside({ folder, dataDir, databaseUrl }) {
  const child = fork(join(__dirname, 'outside-main.ts'), { execArgv: ['--import', 'tsx'], detached: true });
  const exited = once(child, 'exit');
  const died = exited.then(() => Promise.reject(new Error('The process of the outside servers has ended.')));
  const waiting = [];
  child.on('message', ({ id, result }) => waiting[id](result));
  const call = (name, argument?) =>
    Promise.race([died, new Promise((resolve) => child.send({ id: waiting.push(resolve) - 1, name, argument }))]);
  return {
    ...(await call('start', { folder, dataDir, databaseUrl })),
    call,
    async close() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}

// The entry point of a supervised process: the gateway, or the workers named.
import { runWorkers, startApp } from '@blotter/runtime';
import { WORKERS } from './apps';

async function runGateway(): Promise<void> {
  const [{ createGateway }, { bootstrap }] = await Promise.all([
    import('../../../gateway/src/index.js'),
    import('./first-start.js'),
  ]);
  return startApp('gateway', async (core) => {
    // The supervisor shows the first credentials, whether or not the start then succeeds.
    const first = await bootstrap(core);
    if (first) await new Promise((resolve) => process.send!(first, resolve));
    return createGateway(core);
  });
}

async function main(names: string[]): Promise<void> {
  if (names[0] === 'gateway') return runGateway();
  return runWorkers(names.join(' '), await Promise.all(names.map((name) => WORKERS[name]!())));
}

void main(process.argv.slice(2));

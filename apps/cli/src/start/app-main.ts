// The entry point of a supervised process: the gateway, or the workers named.
import { runWorkers, startApp } from '@blotter/runtime';
import { WORKERS } from './apps';

async function main(names: string[]): Promise<void> {
  if (names[0] === 'gateway') return startApp('gateway', (await import('../../../gateway/src/index.js')).createGateway);
  return runWorkers(names.join(' '), await Promise.all(names.map((name) => WORKERS[name]!())));
}

void main(process.argv.slice(2));

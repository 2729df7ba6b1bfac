import { Argument, type Command } from 'commander';
import { APPS } from './apps';

export function addStartCommand(program: Command): void {
  program
    .command('start')
    .description('run the gateway and every worker, or only the apps named')
    .addArgument(new Argument('[apps...]').choices(APPS))
    .action(async (apps: string[]) => (await import('./supervise.js')).supervise(apps));
}

import type { Command } from 'commander';

export function addAuditCommands(program: Command): void {
  const audit = program.command('audit').description('replay, export and verify the history');
  const actions = () => import('./actions.js');

  audit
    .command('replay <task>')
    .description('print a task as it stood, with no content; changes nothing')
    .option('--version <n>', 'as of this event')
    .option('--at <time>', 'as of this time')
    .action(async (task: string, options: object) => (await actions()).replay(task, options));

  audit
    .command('export')
    .description('print events as signed JSON Lines')
    .option('--org <id>', 'only this organization')
    .option('--task <id>', 'only this task')
    .option('--from <time>', 'only streams with an event at or after this time')
    .option('--to <time>', 'only streams with an event at or before this time')
    .action(async (options: object) => (await actions()).printExport(options));

  audit
    .command('checkpoint')
    .description('print a signed list of all heads, to keep elsewhere')
    .action(async () => (await actions()).printCheckpoint());

  audit
    .command('public-key')
    .description('print the key that verifies exports and checkpoints')
    .action(async () => (await actions()).printPublicKey());

  audit
    .command('verify [file]')
    .description('check the database, or an export')
    .option('--public-key <file>', 'the key to trust; with it, an export needs no database')
    .option('--checkpoint <file>', 'a checkpoint that the database must still agree with')
    .action(async (file: string | undefined, options: object) => (await actions()).verify(file, options));
}

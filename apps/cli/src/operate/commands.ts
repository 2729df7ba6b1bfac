import { invalid } from '@blotter/errors';
import type { Command } from 'commander';
import type { Selection } from './cancel';

export function addOperationCommands(program: Command): void {
  program
    .command('migrate')
    .description("apply the database's missing migrations")
    .action(async () => {
      const { withInstallation } = await import('../installation.js');
      const migrated = await withInstallation(({ migrated }) => Promise.resolve(migrated));
      console.log(migrated.length > 0 ? `Applied ${migrated.join(', ')}.` : 'The database is up to date.');
    });

  program
    .command('files')
    .description('manage the file store')
    .command('adopt')
    .description("declare the store that the settings name to be this installation's, after a move or a restore")
    .action(async () => {
      const [{ withInstallation }, { adoptStore }] = await Promise.all([
        import('../installation.js'),
        import('@blotter/blobs'),
      ]);
      await withInstallation(({ settings, keyring }) => adoptStore(settings, keyring));
      console.log('Adopted. Files that were not moved to this store cannot be downloaded.');
    });

  program
    .command('task')
    .description('manage tasks')
    .command('cancel [ids...]')
    .description('cancel the tasks that are named, or the open ones that the options select')
    .option('--org <id>', 'of this organization, by its id or name')
    .option('--skill <id>', 'of this skill, such as delegate')
    .action(async (ids: string[], options: Selection) => (await import('./cancel.js')).cancelTasks(ids, options));

  program
    .command('projections')
    .description('manage the read models')
    .command('rebuild')
    .description('make the read models and heads anew from the log; safe while serving')
    .action(async () => {
      const [{ withInstallation }, { rebuildProjections }] = await Promise.all([
        import('../installation.js'),
        import('@blotter/event-store'),
      ]);
      const { count, damaged } = await withInstallation(({ db, keyring, settings }) =>
        rebuildProjections(db, keyring, settings.leaseSeconds),
      );
      console.log(`Rebuilt ${count} streams.`);
      if (damaged.length > 0)
        throw invalid(
          `These cannot be read, and were left as they were: ${damaged.join(', ')}. Run blotter audit verify.`,
        );
    });

  program
    .command('master-key')
    .description('manage the master key')
    .command('rotate')
    .description("wrap every key anew: under a new key file, or under the first of BLOTTER_MASTER_KEY's keys")
    .action(async () => (await import('./rotate.js')).rotateMasterKey());

  program
    .command('doctor')
    .description('say what is wrong with this installation')
    .action(async () => (await import('./doctor.js')).doctor());
}

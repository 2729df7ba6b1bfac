import type { Command } from 'commander';

export function addAdminCommands(program: Command): void {
  program
    .command('org')
    .description('manage organizations')
    .command('create <name>')
    .description('make an organization with a workspace, an environment and a key')
    .option('--json', 'print JSON')
    .action(async (name: string, { json }: { json?: boolean }) => {
      const [{ withInstallation, CLI_ACTOR }, { Administration }] = await Promise.all([
        import('../installation.js'),
        import('@blotter/identity'),
      ]);
      const made = await withInstallation(({ db }) => new Administration(db).createOrganization(CLI_ACTOR, name));
      console.log(
        json
          ? JSON.stringify(made)
          : Object.entries(made)
              .map((pair) => pair.join('\t'))
              .join('\n'),
      );
    });
}

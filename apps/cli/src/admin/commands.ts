import type { Command } from 'commander';
import { addClientCommands, addKeyCommands, addUserCommands } from './credential-commands';
import { addEnvironmentCommands, addOrganizationCommands, addWorkspaceCommands } from './directory-commands';

export function addAdminCommands(program: Command): void {
  addOrganizationCommands(program.command('org').description('manage organizations'));
  addWorkspaceCommands(program.command('workspace').description('manage workspaces'));
  addEnvironmentCommands(
    program.command('environment').description('manage environments, with their skill and policy'),
  );
  addKeyCommands(program.command('key').description('manage API keys'));
  addUserCommands(program.command('user').description('manage users'));
  addClientCommands(program.command('oauth-client').description('manage OAuth clients'));
}

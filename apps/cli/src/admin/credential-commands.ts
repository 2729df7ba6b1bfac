import type { Command } from 'commander';
import { commaList, define, ORG_OPTION, SCOPES_OPTION, secretIf } from './define';

const PASSWORD_OPTION = ['--password-stdin', 'read the password from standard input, and make no random one'] as const;

interface Options {
  scopes?: string[];
  passwordStdin?: boolean;
  redirectUri?: string[];
  grants?: string[];
}

export function addKeyCommands(group: Command): void {
  define<Options>(
    group,
    'create [name]',
    'make a key, by default with the a2a scope',
    async (tools, name, { scopes }) =>
      tools.keys.create(await tools.admin(), tools.input('KeyInput', { name, scopes })),
  )
    .option(...SCOPES_OPTION)
    .option(...ORG_OPTION);
  define(group, 'rotate <id>', "replace a key's secret, and keep its principal", async (tools, id) =>
    tools.keys.rotate(await tools.adminOf(id), id),
  );
  addListAndRevoke(group, 'keys');
}

export function addUserCommands(group: Command): void {
  define<Options>(
    group,
    'create <email>',
    'make a user, by default with the a2a scope',
    async (tools, email, { scopes, passwordStdin }) =>
      tools.users.create(
        await tools.admin(),
        tools.input('UserInput', { email, scopes, password: await secretIf(passwordStdin) }),
      ),
  )
    .option(...SCOPES_OPTION)
    .option(...PASSWORD_OPTION)
    .option(...ORG_OPTION);
  define<Options>(group, 'update <id>', "set a user's scopes", async (tools, id, { scopes }) =>
    tools.users.update(await tools.adminOf(id), id, tools.input('UserChange', { scopes })),
  ).requiredOption(...SCOPES_OPTION);
  define<Options>(
    group,
    'password <id>',
    "set a user's password, and end their sessions and tokens",
    async (tools, id, { passwordStdin }) =>
      tools.users.setPassword(
        await tools.adminOf(id),
        id,
        tools.input('PasswordReset', { password: await secretIf(passwordStdin) }),
      ),
  ).option(...PASSWORD_OPTION);
  addListAndRevoke(group, 'users');
}

export function addClientCommands(group: Command): void {
  define<Options>(group, 'create <name>', 'register a client', async (tools, name, { redirectUri, grants }) =>
    tools.clients.create(
      await tools.admin(),
      tools.input('OAuthClientInput', { name, allowedRedirectUris: redirectUri, grants }),
    ),
  )
    .option('--redirect-uri <url...>', 'where codes may be sent')
    .option('--grants <list>', 'authorization_code (the default), client_credentials, or both', commaList)
    .option(...ORG_OPTION);
  define(group, 'rotate <id>', "replace a client's secret, and end its tokens", async (tools, id) =>
    tools.clients.rotate(await tools.adminOf(id), id),
  );
  addListAndRevoke(group, 'clients');
}

function addListAndRevoke(group: Command, kind: 'keys' | 'users' | 'clients'): void {
  define(group, 'list', `list the ${kind}`, async (tools) => tools[kind].list(await tools.admin())).option(
    ...ORG_OPTION,
  );
  define(group, 'revoke <id>', 'end its access for good, on every gateway', async (tools, id) =>
    tools[kind].revoke(await tools.adminOf(id), id),
  );
}

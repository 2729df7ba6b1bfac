import { invalid, messageOf } from '@blotter/errors';
import type { Command } from 'commander';
import { readFile } from 'node:fs/promises';
import { commaList, define, ORG_OPTION, secretIf } from './define';

const CLEARABLE = ['defaultSkill', 'policy', 'ttlHours', 'delegate', 'llm'];
const ARCHIVING = [
  { verb: 'archive', effect: 'it takes no new tasks', archived: true },
  { verb: 'restore', effect: 'it takes new tasks again', archived: false },
];

export function addOrganizationCommands(group: Command): void {
  define(group, 'create <name>', 'make an organization with a workspace, an environment and a key', (tools, name) =>
    tools.organizations.create(tools.actor, tools.input('NameInput', { name })),
  );
  define(group, 'list', 'list the organizations', async (tools) => ({
    organizations: await tools.organizations.list(),
  }));
  define(group, 'rename <name>', 'rename an organization', async (tools, name) =>
    tools.organizations.update(await tools.admin(), tools.input('OrganizationChange', { name })),
  ).option(...ORG_OPTION);
  define(group, 'enable', 'switch external API access on', async (tools) =>
    tools.organizations.update(await tools.admin(), { apiEnabled: true }),
  ).option(...ORG_OPTION);
  define(group, 'disable', 'switch external API access off: keys and tokens are refused', async (tools) =>
    tools.organizations.update(await tools.admin(), { apiEnabled: false }),
  ).option(...ORG_OPTION);
}

export function addWorkspaceCommands(group: Command): void {
  define(group, 'create <name>', 'make a workspace with one environment', async (tools, name) =>
    tools.workspaces.create(await tools.admin(), tools.input('NameInput', { name })),
  ).option(...ORG_OPTION);
  define<{ archived?: boolean }>(
    group,
    'list',
    'list the workspaces and their environments',
    async (tools, _, { archived }) => tools.workspaces.list(await tools.admin(), archived),
  )
    .option(...ORG_OPTION)
    .option('--archived', 'also the archived ones');
  define<{ name: string }>(group, 'rename <id>', 'rename a workspace', async (tools, id, { name }) =>
    tools.workspaces.update(await tools.adminOf(id), id, tools.input('WorkspaceChange', { name })),
  ).requiredOption('--name <name>', 'the new name');
  for (const { verb, effect, archived } of ARCHIVING)
    define(group, `${verb} <id>`, `${verb} a workspace: ${effect}`, async (tools, id) =>
      tools.workspaces.update(await tools.adminOf(id), id, { archived }),
    );
}

export function addEnvironmentCommands(group: Command): void {
  define<{ workspace: string }>(
    group,
    'create <name>',
    'add an environment to a workspace',
    async (tools, name, { workspace }) =>
      (await tools.environments()).create(
        await tools.adminOf(workspace),
        workspace,
        tools.input('NameInput', { name }),
      ),
  ).requiredOption('--workspace <id>', 'the workspace');
  define(group, 'show <id>', 'show an environment', async (tools, id) =>
    (await tools.environments()).get(await tools.adminOf(id), id),
  );
  for (const { verb, effect, archived } of ARCHIVING)
    define(group, `${verb} <id>`, `${verb} an environment: ${effect}`, async (tools, id) =>
      (await tools.environments()).update(await tools.adminOf(id), id, { archived }),
    );
  define<EnvironmentOptions>(group, 'update <id>', 'change an environment', async (tools, id, options) =>
    (await tools.environments()).update(
      await tools.adminOf(id),
      id,
      tools.input('EnvironmentChange', await changeOf(options)),
    ),
  )
    .option('--name <name>', 'a new name')
    .option('--default-skill <id>', 'the skill of a message that names none')
    .option('--policy <file>', 'a JSON file with the redaction policy')
    .option('--locked', 'refuse requests a policy of their own')
    .option('--no-locked', 'allow them one')
    .option('--ttl-hours <hours>', 'how long new tasks are kept once final; 0 keeps them', parseHours)
    .option('--delegate-url <url>', 'the downstream A2A agent')
    .option('--delegate-token-stdin', "read that agent's bearer token from standard input")
    .option('--llm-url <url>', 'the base URL of the provider behind /openai/v1')
    .option('--llm-token-stdin', "read that provider's API key from standard input")
    .option('--clear <list>', `any of ${CLEARABLE.join(', ')}`, commaList);
}

interface EnvironmentOptions {
  name?: string;
  defaultSkill?: string;
  policy?: string;
  locked?: boolean;
  ttlHours?: number;
  delegateUrl?: string;
  delegateTokenStdin?: boolean;
  llmUrl?: string;
  llmTokenStdin?: boolean;
  clear?: string[];
}

// `Number` reads an empty text as 0, which would keep tasks for good.
const parseHours = (text: string): number => (text.trim() ? Number(text) : NaN);

async function changeOf(options: EnvironmentOptions): Promise<object> {
  const { name, defaultSkill, policy, locked, ttlHours, clear = [] } = options;
  const { delegateUrl, delegateTokenStdin, llmUrl, llmTokenStdin } = options;
  if (clear.some((field) => !CLEARABLE.includes(field))) throw invalid(`--clear takes any of ${CLEARABLE.join(', ')}.`);
  if (delegateTokenStdin && llmTokenStdin)
    throw invalid('Standard input holds one token. Set the other in a second call.');
  return {
    ...{ name, defaultSkill, locked, ttlHours },
    policy: policy === undefined ? undefined : await readPolicy(policy),
    delegate: await serviceOf('delegate', delegateUrl, delegateTokenStdin),
    llm: await serviceOf('llm', llmUrl, llmTokenStdin),
    ...Object.fromEntries(clear.map((field) => [field, null])),
  };
}

async function serviceOf(name: string, url?: string, tokenStdin?: boolean): Promise<object | undefined> {
  if (tokenStdin && url === undefined) throw invalid(`--${name}-token-stdin needs --${name}-url.`);
  return url === undefined ? undefined : { url, token: await secretIf(tokenStdin) };
}

async function readPolicy(file: string): Promise<unknown> {
  try {
    return JSON.parse(await readFile(file, 'utf8'));
  } catch (error) {
    throw invalid(`--policy must name a JSON file: ${messageOf(error)}`);
  }
}

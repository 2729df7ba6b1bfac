import type { Command } from 'commander';
import { text } from 'node:stream/consumers';
import type { CommonOptions, Tools } from './run';

export const ORG_OPTION = ['--org <id>', "the organization's id or name, where there are several"] as const;
export const SCOPES_OPTION = ['--scopes <list>', 'any of a2a, restore, audit, admin', commaList] as const;

/** Adds a command with at most one argument, which prints what its work gives. */
export function define<Options = object>(
  group: Command,
  usage: string,
  description: string,
  work: (tools: Tools, argument: string, options: Options) => Promise<object>,
): Command {
  const command = group.command(usage).description(description).option('--json', 'print JSON');
  return command.action(async () => {
    const { run } = await import('./run.js');
    const options = command.opts<Options & CommonOptions>();
    await run(options, (tools) => work(tools, command.args[0]!, options));
  });
}

/** An option that takes a list with commas, and may be repeated. */
export function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())];
}

/** Secrets come on standard input, since other users can read a command line. */
export const secretIf = async (asked: boolean | undefined): Promise<string | undefined> =>
  asked ? (await text(process.stdin)).replace(/\r?\n$/, '') : undefined;

import { InvalidArgumentError, type Command } from 'commander';
import type { ScanOptions } from './options';

export function addScanCommands(program: Command): void {
  const scanCommand = (mode: 'detect' | 'redact', description: string) =>
    program
      .command(`${mode} [paths...]`)
      .description(`${description}; needs no server`)
      .option('--out <dir>', "write a result for each file to this folder, and mirror each folder's contents there")
      .option('--policy <file>', 'a policy, as JSON')
      .option('--preset <name>', 'what the policy starts from: all, personal or hipaa')
      .option('--jobs <number>', 'how many files to work on at once (default: the number of cores)', asCount)
      .option('--encoding <name>', 'of text that is not UTF-8, such as windows-1250 or shift_jis')
      .option('--keep-names', 'leave personal data in the names of results')
      .option('--password <password>', 'for PDFs that need one')
      .action(async (paths: string[], options: ScanOptions) => (await import('./scan.js')).scan(mode, paths, options));

  scanCommand('detect', 'list the personal data in files, folders or standard input, as JSON');
  scanCommand('redact', 'remove the personal data from files, folders or standard input')
    .option('--key-file <file>', 'the key that keeps tokens and stand-ins the same across runs; made if missing')
    .option('--tokens <file>', 'add the tokens to this file, sealed with the key, for `blotter restore`')
    .option('--report <file>', 'write a CSV with a row for each replacement, and no value');

  program
    .command('restore')
    .description('put the values of tokens back into standard input; needs no server')
    .requiredOption('--key-file <file>', 'the key that `blotter redact` was given')
    .requiredOption('--tokens <file>', 'the tokens that it saved')
    .option('--encoding <name>', 'of text that is not UTF-8')
    .action(async (options: { keyFile: string; tokens: string; encoding?: string }) =>
      (await import('./restore.js')).restore(options),
    );
}

function asCount(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(value);
}

import type { Command } from 'commander';
import type { ScanOptions } from './scan';

export function addScanCommands(program: Command): void {
  const descriptions = {
    detect: 'list the personal data in files or standard input, as JSON',
    redact: 'remove the personal data from files or standard input',
  };
  for (const mode of ['detect', 'redact'] as const) {
    program
      .command(`${mode} [files...]`)
      .description(`${descriptions[mode]}; needs no server`)
      .option('--out <dir>', 'write a result for each file to this folder')
      .option('--policy <file>', 'a policy, as JSON')
      .option('--encoding <name>', 'of text that is not UTF-8, such as windows-1250 or shift_jis')
      .option('--keep-names', 'leave personal data in the names of results')
      .option('--password <password>', 'for PDFs that need one')
      .action(async (files: string[], options: ScanOptions) => (await import('./scan.js')).scan(mode, files, options));
  }
}

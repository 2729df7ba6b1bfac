#!/usr/bin/env node
import './check-node';
import { VERSION } from '@blotter/config';
import { codeOf, messageOf } from '@blotter/errors';
import { Command } from 'commander';
import { addAdminCommands } from './admin/commands';
import { addAuditCommands } from './audit/commands';
import { addOperationCommands } from './operate/commands';
import { addScanCommands } from './scan/commands';
import { addStartCommand } from './start/command';

// Each command imports what it needs when it runs, so that all of them start quickly.
const program = new Command('blotter')
  .description(
    'A durable A2A task server that finds and redacts personal data. Settings come from BLOTTER_* variables.',
  )
  .version(VERSION)
  // So that a subcommand can have a --version of its own.
  .enablePositionalOptions()
  .showHelpAfterError('Run with --help for the usage.');
for (const add of [addStartCommand, addScanCommands, addAdminCommands, addAuditCommands, addOperationCommands])
  add(program);

process.stdout.on('error', (error) => {
  // A reader such as `head` has seen enough.
  if (codeOf(error) === 'EPIPE') process.exit(0);
  console.error(`blotter: The output could not be written: ${messageOf(error)}`);
  process.exit(1);
});

program.parseAsync().catch((error: unknown) => {
  console.error(`blotter: ${messageOf(error) || codeOf(error)}`);
  process.exitCode = 1;
});

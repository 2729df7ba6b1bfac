// The entry point of a process that scans files for the command.
import { messageOf } from '@blotter/errors';
import { FileScanner } from './file-scanner';
import type { Call, Reply } from './scanner-process';

let scanner: FileScanner | undefined;

process.on('message', ({ run, method, input }: Call) => {
  scanner ??= new FileScanner(run!);
  const reply = (message: Reply) => process.send!(message);
  scanner[method](input as never).then(
    (value) => reply({ value }),
    (error: unknown) => reply({ fault: messageOf(error) }),
  );
});
process.on('disconnect', () => process.exit());

import type { Remembered } from '@blotter/pii';
import { fork, type ChildProcess } from 'node:child_process';
import type { FileResult, FileScanner } from './file-scanner';
import type { InputFile } from './inputs';
import type { Run } from './options';

export type Scanning = Pick<FileScanner, 'survey' | 'share' | 'scan'>;

export interface Call {
  /** With a process's first call. */
  run?: Run;
  method: keyof Scanning;
  input: unknown;
}

export type Reply = { value: unknown } | { fault: string };

/** A `FileScanner` in a process of its own, one call at a time. A file that ends the process fails alone. */
export class ScannerProcess implements Scanning {
  private child?: ChildProcess;
  private readonly shared: Remembered[][] = [];

  constructor(private readonly run: Run) {}

  survey(file: InputFile) {
    return this.call('survey', file) as Promise<Remembered[]>;
  }

  async share(values: Remembered[]) {
    await this.call('share', values);
    this.shared.push(values);
  }

  scan(file: InputFile) {
    return this.call('scan', file) as Promise<FileResult>;
  }

  close(): void {
    this.child?.kill();
  }

  private async call(method: Call['method'], input: unknown): Promise<unknown> {
    if (this.child) return this.send({ method, input });
    this.child = fork(require.resolve('./scanner-main.js'), {
      serialization: 'advanced',
      // Each core has a process, so the collector's own threads would only take turns with them.
      execArgv: [...process.execArgv, '--single-threaded-gc'],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.child.on('exit', () => (this.child = undefined));
    for (const values of this.shared) await this.send({ run: this.run, method: 'share', input: values });
    return this.send({ run: this.run, method, input });
  }

  private send(call: Call): Promise<unknown> {
    const child = this.child!;
    return new Promise((resolve, reject) => {
      const settle = (reply: Reply) => {
        child.off('message', settle).off('exit', ended).off('error', ended);
        if ('fault' in reply) reject(new Error(reply.fault));
        else resolve(reply.value);
      };
      const ended = () =>
        settle({ fault: 'The process that read it ended, perhaps for lack of memory. Try --jobs 1.' });
      child.on('message', settle).on('exit', ended).on('error', ended).send(call);
    });
  }
}

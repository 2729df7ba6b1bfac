import { BlotterError } from '@blotter/errors';
import { fork, type ChildProcess } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, getPriority, setPriority, tmpdir } from 'node:os';
import { join } from 'node:path';
import { FileFault, type OnProgress } from './redactor';
import { ALARM_FD, type SandboxCall, type SandboxReply } from './sandbox-protocol';

// The deadline grows with the file: each page done starts it anew, and each megabyte adds to it.
const BASE_DEADLINE_MS = 180_000;
const DEADLINE_MS_PER_MB = 30_000;

/** A child process that does one redactor call at a time, and can be killed at any moment. */
export class Sandbox {
  private readonly child: ChildProcess;
  private readonly ended: Promise<never>;
  private causeOfDeath?: Error;
  alive = true;

  constructor(maxMemoryBytes: number) {
    const megabytes = Math.round(maxMemoryBytes / 2 ** 20);
    // A converter needs a file in clear, and a killed child cannot remove it.
    const scratch = mkdtempSync(join(tmpdir(), 'blotter-sandbox-'));
    this.child = fork(require.resolve('./sandbox-main.js'), [String(maxMemoryBytes), scratch], {
      // It parses strangers' files, so it gets no settings and no keys. Its output may quote those files.
      env: { PATH: process.env.PATH, HOME: process.env.HOME, TMPDIR: scratch, MALLOC_ARENA_MAX: '2' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc', 'pipe'],
      execArgv: [`--max-old-space-size=${Math.round(megabytes * 0.7)}`],
      serialization: 'advanced',
      detached: true,
    });
    // Only root may give it a higher priority than this process has.
    const priority = Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL);
    if (this.child.pid) setPriority(this.child.pid, priority);
    const tooBig = new FileFault(
      'too-large',
      `It needs more than the ${megabytes} MB of memory that one file may use.`,
    );
    this.child.stdio[ALARM_FD]!.on('data', () => (this.causeOfDeath ??= tooBig));
    const removeScratch = () => {
      process.off('exit', removeScratch);
      rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    };
    process.on('exit', removeScratch);
    this.ended = new Promise((_, reject) => {
      const end = (signal?: string | null) => {
        this.alive = false;
        removeScratch();
        reject(this.causeOfDeath ?? (signal === 'SIGABRT' ? tooBig : unexpectedEnd(signal)));
      };
      this.child.on('close', (_code, signal) => end(signal)).on('error', () => end('SIGKILL'));
    });
    this.ended.catch(() => undefined);
  }

  async call(call: SandboxCall, bytes: number, onProgress?: OnProgress): Promise<unknown> {
    const ms = BASE_DEADLINE_MS + (bytes / 2 ** 20) * DEADLINE_MS_PER_MB;
    const deadline = setTimeout(
      () => this.kill(new FileFault('too-large', `It made no progress in ${Math.round(ms / 1000)} seconds.`)),
      ms,
    );
    const result = new Promise((resolve, reject) => {
      this.child.on('message', (reply: SandboxReply) => {
        if (reply.kind === 'result') return resolve(reply.value);
        if (reply.kind === 'fault') return reject(new FileFault(reply.code, reply.message));
        deadline.refresh();
        onProgress?.(reply.done, reply.total);
      });
      this.child.send(call, () => undefined);
    });
    try {
      return await Promise.race([result, this.ended]);
    } finally {
      clearTimeout(deadline);
      this.child.removeAllListeners('message');
    }
  }

  kill(cause?: Error): void {
    if (!this.alive) return;
    this.alive = false;
    this.causeOfDeath ??= cause;
    try {
      process.kill(-this.child.pid!, 'SIGKILL');
    } catch {
      // It has just ended by itself.
    }
  }
}

/** A process that someone else killed says nothing about the file, so the step is tried again. */
function unexpectedEnd(signal?: string | null): Error {
  return signal === 'SIGKILL' || signal === 'SIGTERM'
    ? new BlotterError('unavailable', 'The file process was stopped from outside.')
    : new FileFault('corrupt', 'It crashed the program that reads its format.');
}

import { within } from '@blotter/async';
import { log, logError } from '@blotter/config';
import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const MAX_RESTART_DELAY_MS = 5000;

export interface Program {
  name: string;
  launch(): ChildProcess | Promise<ChildProcess>;
  /** Resolves once it serves. `exited` aborts if it ends first. */
  ready(child: ChildProcess, exited: AbortSignal): Promise<unknown>;
  /** What to tell the user when the first start fails. */
  failure(): Error;
  stopSignal: NodeJS.Signals;
  stopTimeoutMs: number;
}

/** A child process that is started again whenever it dies. */
export class Supervised {
  private child?: ChildProcess;
  private exit: Promise<unknown> = Promise.resolve();
  private readonly stopping = new AbortController();

  constructor(private readonly program: Program) {}

  /** Resolves when the program is ready. One that fails its first start is not retried. */
  async start(): Promise<void> {
    if (!(await this.launch())) throw this.program.failure();
    void this.keepAlive();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.child?.kill(this.program.stopSignal);
    if (!(await within(this.program.stopTimeoutMs, this.exit))) this.child?.kill('SIGKILL');
    await this.exit;
  }

  private async launch(): Promise<boolean> {
    const child = (this.child = await this.program.launch());
    const exited = new AbortController();
    this.exit = new Promise((resolve) => child.on('exit', resolve).on('error', resolve)).then(() => exited.abort());
    if (this.stopping.signal.aborted) child.kill(this.program.stopSignal);
    await Promise.race([this.program.ready(child, exited.signal).catch(() => undefined), this.exit]);
    return !exited.signal.aborted;
  }

  private async keepAlive(): Promise<void> {
    const { signal } = this.stopping;
    for (let delayMs = 100; ;) {
      await this.exit;
      if (signal.aborted) return;
      log.warn(
        { app: this.program.name, exit: this.child?.signalCode ?? this.child?.exitCode },
        'It died, and is started again',
      );
      await sleep(delayMs, undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
      const started = await this.launch().catch((error) =>
        logError('A restart failed', error, { app: this.program.name }),
      );
      delayMs = started ? 100 : Math.min(delayMs * 2, MAX_RESTART_DELAY_MS);
    }
  }
}

import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats a bounded piece of upkeep. A pass that returns true has more to do, and is run again at once. */
export class Loop {
  private readonly stopping = new AbortController();
  private readonly done: Promise<void>;

  constructor(everyMs: number, pass: () => Promise<boolean | void>, onError: (error: unknown) => void) {
    this.done = this.run(everyMs, () => pass().catch(onError));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.done;
  }

  private async run(everyMs: number, pass: () => Promise<boolean | void>): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      if (!(await pass())) await sleep(everyMs, undefined, { signal }).catch(() => undefined);
    }
  }
}

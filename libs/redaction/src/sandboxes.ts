import { Budget } from '@blotter/async';
import { Sandbox } from './sandbox';

const IDLE_MS = 30_000;
/** For organizations that hold none, while one organization holds all the others. */
const SPARE_PROCESSES = 2;

/** A bounded number of child processes, forked when first needed and ended when idle. */
export class Sandboxes {
  private readonly budget: Budget;
  private readonly idle = new Map<Sandbox, NodeJS.Timeout>();

  constructor(
    count: number,
    private readonly maxMemoryBytes: number,
  ) {
    this.budget = new Budget(count + SPARE_PROCESSES, count);
  }

  /** Lends one until the work is done, and kills it at the signal. If a file kills it, `current` gives a new one. */
  async lend<T>(organizationId: string, signal: AbortSignal, work: (current: () => Sandbox) => Promise<T>): Promise<T> {
    const release = await this.budget.take(organizationId, 1, signal);
    let sandbox: Sandbox | undefined;
    const kill = () => sandbox?.kill(signal.reason as Error);
    signal.addEventListener('abort', kill);
    try {
      return await work(() => {
        signal.throwIfAborted();
        return sandbox?.alive ? sandbox : (sandbox = this.acquire());
      });
    } finally {
      signal.removeEventListener('abort', kill);
      if (sandbox?.alive) this.rest(sandbox);
      release();
    }
  }

  close(): void {
    for (const sandbox of this.idle.keys()) this.take(sandbox).kill();
  }

  private acquire(): Sandbox {
    for (const sandbox of this.idle.keys()) if (this.take(sandbox).alive) return sandbox;
    return new Sandbox(this.maxMemoryBytes);
  }

  private rest(sandbox: Sandbox): void {
    this.idle.set(
      sandbox,
      setTimeout(() => this.take(sandbox).kill(), IDLE_MS),
    );
  }

  private take(sandbox: Sandbox): Sandbox {
    clearTimeout(this.idle.get(sandbox));
    this.idle.delete(sandbox);
    return sandbox;
  }
}

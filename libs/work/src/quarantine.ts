import { within } from '@blotter/async';

/**
 * Runs a task that may have killed its worker alone, so that the next death is blamed on the right one. Suspects never
 * overlap. Other work is waited for and held back only for `patienceMs`, so that one long task cannot stall a worker.
 */
export class Quarantine {
  private readonly ordinary = new Set<Promise<unknown>>();
  private suspects: Promise<unknown> = Promise.resolve();
  private hold?: Promise<unknown>;

  constructor(private readonly patienceMs: number) {}

  async runOrdinary(work: () => Promise<void>): Promise<void> {
    if (this.hold) await this.hold;
    const running = work();
    this.ordinary.add(running);
    await running.finally(() => this.ordinary.delete(running));
  }

  runSuspect(work: () => Promise<void>): Promise<void> {
    const turn = this.suspects.then(() => {
      const running = within(this.patienceMs, Promise.allSettled(this.ordinary)).then(work);
      this.hold = within(2 * this.patienceMs, running);
      return running;
    });
    this.suspects = turn.catch(() => undefined);
    return turn;
  }
}

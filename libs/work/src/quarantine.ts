import { Budget, within } from '@blotter/async';
import { MAX_ATTEMPTS } from '@blotter/tasks';

// One lost claim is most often a restart. Two make a task a suspect.
const SUSPICIOUS_EXPIRIES = 2;

type Work = () => Promise<void>;

/**
 * Keeps apart the tasks that may have killed their worker, so that only the guilty one fails. Two outages make suspects
 * of all tasks under way, so suspects only take turns, and hold up no other work until their last attempt.
 */
export class Quarantine {
  private readonly running = new Set<Promise<unknown>>();
  private readonly turns = new Budget(1, 1);
  private hold?: Promise<unknown>;

  /** No wait for one long task lasts longer than `patienceMs`, but that of a suspect for a last attempt. */
  constructor(private readonly patienceMs: number) {}

  /** Suspects wait in their `line`, and the lines alternate. */
  async run(line: string, expiries: number, work: Work): Promise<void> {
    if (expiries < SUSPICIOUS_EXPIRIES) {
      if (this.hold) await this.hold;
      return this.track(work);
    }
    if (expiries >= MAX_ATTEMPTS - 1) return this.turns.run(line, 1, () => this.runAlone(work));
    const endTurn = await this.turns.take(line, 1);
    const running = this.track(work);
    void within(this.patienceMs, running).then(endTurn);
    return running;
  }

  private track(work: Work): Promise<void> {
    const running = work();
    this.running.add(running);
    return running.finally(() => this.running.delete(running));
  }

  private runAlone(work: Work): Promise<void> {
    const running = within(this.patienceMs, Promise.allSettled(this.running)).then(work);
    this.hold = within(2 * this.patienceMs, running);
    return running;
  }
}

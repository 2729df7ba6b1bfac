/** Gives back what was taken. A second call does nothing. */
export type Release = () => void;

interface Waiter {
  amount: number;
  grant(): void;
}

/**
 * Lends out a bounded amount, such as bytes or processes, to owners who take turns. None holds more than its share,
 * so some is always left for the others.
 */
export class Budget {
  private used = 0;
  private readonly held = new Map<string, number>();
  // In the order of their turns.
  private readonly waiting = new Map<string, Set<Waiter>>();

  constructor(
    private readonly total: number,
    private readonly share: number,
  ) {}

  /** A budget of which an owner's share is two thirds. */
  static ofBytes(total: number): Budget {
    return new Budget(total, (2 * total) / 3);
  }

  /** Waits for the amount. At the signal it stops waiting, and throws the signal's reason. */
  take(owner: string, wanted: number, signal?: AbortSignal): Promise<Release> {
    // What is larger than a share must still get its turn.
    const amount = Math.min(wanted, this.share);
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const giveUp = () => {
        const waiters = this.waiting.get(owner)!;
        waiters.delete(waiter);
        if (waiters.size === 0) this.waiting.delete(owner);
        this.grantAll();
        reject(signal!.reason as Error);
      };
      const waiter: Waiter = {
        amount,
        grant: () => {
          signal?.removeEventListener('abort', giveUp);
          resolve(this.lend(owner, amount));
        },
      };
      signal?.addEventListener('abort', giveUp);
      this.waiting.set(owner, (this.waiting.get(owner) ?? new Set<Waiter>()).add(waiter));
      this.grantAll();
    });
  }

  async run<T>(owner: string, amount: number, job: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const release = await this.take(owner, amount, signal);
    try {
      return await job();
    } finally {
      release();
    }
  }

  private lend(owner: string, amount: number): Release {
    this.count(owner, amount);
    let left = amount;
    return () => {
      this.count(owner, -left);
      left = 0;
      this.grantAll();
    };
  }

  private grantAll(): void {
    for (let owner; (owner = this.nextOwner()) !== undefined;) {
      const waiters = this.waiting.get(owner)!;
      const [next] = waiters;
      waiters.delete(next!);
      this.waiting.delete(owner);
      if (waiters.size > 0) this.waiting.set(owner, waiters);
      next!.grant();
    }
  }

  /** While one who holds nothing waits, the others get no more: their small loans would keep a large one from fitting. */
  private nextOwner(): string | undefined {
    const all = [...this.waiting];
    const emptyHanded = all.filter(([owner]) => !this.held.has(owner));
    return (emptyHanded.length > 0 ? emptyHanded : all).find(([owner, [next]]) => this.fits(owner, next!.amount))?.[0];
  }

  private fits(owner: string, amount: number): boolean {
    const held = this.held.get(owner) ?? 0;
    return this.used + amount <= this.total && held + amount <= this.share;
  }

  private count(owner: string, change: number): void {
    const held = (this.held.get(owner) ?? 0) + change;
    if (held === 0) this.held.delete(owner);
    else this.held.set(owner, held);
    this.used += change;
  }
}

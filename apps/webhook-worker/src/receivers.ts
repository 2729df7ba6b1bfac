import { setTimeout as sleep } from 'node:timers/promises';

const POSTS_PER_ORIGIN = 50;
const PATIENCE_MS = 200;
const RETRY_MS = 10;

/** Bounds the posts that are under way to each receiver, so that one that hangs cannot hold all of a worker's slots. */
export class Receivers {
  private readonly posting = new Map<string, number>();

  /** Waits a moment for a turn, which a receiver that answers soon gives. */
  async inTurn<T>(url: string, post: () => Promise<T>): Promise<T | 'crowded'> {
    const { origin } = new URL(url);
    for (let waited = 0; this.countAt(origin) >= POSTS_PER_ORIGIN; waited += RETRY_MS) {
      if (waited >= PATIENCE_MS) return 'crowded';
      await sleep(RETRY_MS);
    }
    this.posting.set(origin, this.countAt(origin) + 1);
    try {
      return await post();
    } finally {
      if (this.countAt(origin) === 1) this.posting.delete(origin);
      else this.posting.set(origin, this.countAt(origin) - 1);
    }
  }

  private countAt(origin: string): number {
    return this.posting.get(origin) ?? 0;
  }
}

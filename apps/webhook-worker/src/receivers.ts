import { setTimeout as sleep } from 'node:timers/promises';

const POSTS_PER_RECEIVER = 50;
const PATIENCE_MS = 200;
const RETRY_MS = 10;

/** A receiver with no room. One that hangs has been still for long, and is not worth another look soon. */
interface Crowded {
  stillSeconds: number;
}

/** Bounds the posts that are under way to each organization's receiver, so that one that hangs cannot hold all of a worker's slots. */
export class Receivers {
  private readonly posting = new Map<string, { count: number; changedAt: number }>();

  /** Waits a moment for a turn, which a receiver that answers soon gives. */
  async inTurn(receiver: string, post: () => Promise<boolean>): Promise<boolean | Crowded> {
    for (let waited = 0; ; waited += RETRY_MS) {
      const posts = this.posting.get(receiver);
      if (!posts || posts.count < POSTS_PER_RECEIVER) break;
      if (waited >= PATIENCE_MS) return { stillSeconds: (Date.now() - posts.changedAt) / 1000 };
      await sleep(RETRY_MS);
    }
    this.count(receiver, 1);
    return post().finally(() => this.count(receiver, -1));
  }

  private count(receiver: string, change: number): void {
    const count = (this.posting.get(receiver)?.count ?? 0) + change;
    if (count === 0) this.posting.delete(receiver);
    else this.posting.set(receiver, { count, changedAt: Date.now() });
  }
}

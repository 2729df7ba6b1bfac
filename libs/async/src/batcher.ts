import { setTimeout as sleep } from 'node:timers/promises';

interface Options<Item, Result> {
  /** Gives one result for each item, in their order. */
  flush(items: Item[]): Promise<Result[]>;
  /** Two items that share a key never share a batch. */
  keysOf?(item: Item): string[];
  /** A batch closes once its items weigh 1. */
  weightOf?(item: Item): number;
  /** Whether one item may have caused this error. If so, the halves of the batch are tried apart. */
  isItemFault?(error: unknown): boolean;
  /** Whether such items come in one by one. Under load, a batch then waits a few milliseconds for their burst to end. */
  trickles?(item: Item): boolean;
}

interface Waiting<Item, Result> {
  item: Item;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

const DEFAULT_WEIGHT = 1 / 500;
const LINGER = { fromSize: 4, upToSize: 20, stepMs: 3, maxMs: 12 };

/** Gathers the calls that arrive while a batch is under way into the next one. */
export class Batcher<Item, Result = void> {
  private waiting: Waiting<Item, Result>[] = [];
  private draining?: Promise<void>;
  private recentSize = 0;

  constructor(private readonly options: Options<Item, Result>) {}

  add(item: Item): Promise<Result> {
    this.draining ??= new Promise((resolve) => setImmediate(() => resolve(this.drain())));
    return new Promise((resolve, reject) => this.waiting.push({ item, resolve, reject }));
  }

  /** Waits for all that has been added. */
  async flushed(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      if (this.recentSize >= LINGER.fromSize && this.options.trickles?.(this.waiting[0]!.item)) await this.linger();
      const batch = this.takeBatch();
      this.recentSize = (this.recentSize + batch.length) / 2;
      await this.flush(batch);
    }
    this.draining = undefined;
  }

  private async linger(): Promise<void> {
    const deadline = performance.now() + LINGER.maxMs;
    for (
      let size = 0;
      size < this.waiting.length && this.waiting.length < LINGER.upToSize && performance.now() < deadline;
    ) {
      size = this.waiting.length;
      await sleep(LINGER.stepMs);
    }
  }

  private takeBatch(): Waiting<Item, Result>[] {
    const batch: Waiting<Item, Result>[] = [];
    const later: Waiting<Item, Result>[] = [];
    const taken = new Set<string>();
    let weight = 0;
    for (const entry of this.waiting) {
      const keys = weight < 1 ? (this.options.keysOf?.(entry.item) ?? []) : undefined;
      if (!keys || keys.some((key) => taken.has(key))) {
        later.push(entry);
        continue;
      }
      for (const key of keys) taken.add(key);
      weight += Math.max(DEFAULT_WEIGHT, this.options.weightOf?.(entry.item) ?? 0);
      batch.push(entry);
    }
    this.waiting = later;
    return batch;
  }

  private async flush(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await this.options.flush(batch.map(({ item }) => item));
      // A tick later, so that the next batch has left before these callers go on, and is served meanwhile.
      process.nextTick(() => batch.forEach(({ resolve }, index) => resolve(results[index] as Result)));
    } catch (error) {
      if (batch.length > 1 && this.options.isItemFault?.(error)) {
        await this.flush(batch.slice(0, batch.length >> 1));
        await this.flush(batch.slice(batch.length >> 1));
      } else {
        for (const { reject } of batch) reject(error);
      }
    }
  }
}

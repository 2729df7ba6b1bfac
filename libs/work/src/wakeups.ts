import { Batcher, Loop } from '@blotter/async';
import { logError } from '@blotter/config';
import { Waker } from '@blotter/engine';
import { Heads } from '@blotter/event-store';
import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { RedisLink } from './redis-link';

const POLL_MS = 1000;

interface Waiter {
  seen: number;
  wake: (version: number) => void;
}

/** Tells a process that a task has changed: at once through Redis, and within a second from the database without it. */
@Injectable()
export class Wakeups extends Waker implements BeforeApplicationShutdown {
  private readonly waiters = new Map<string, Set<Waiter>>();
  // What was heard in this poll interval and the last, for a waiter that comes just after its wake-up.
  private heard = [new Map<string, number>(), new Map<string, number>()] as const;
  private readonly announcements = new Batcher<string>({ flush: (lines) => this.publish(lines) });
  private polling?: Loop;

  constructor(
    private readonly redis: RedisLink,
    private readonly heads: Heads,
  ) {
    super();
  }

  announce(taskId: string, version: number): void {
    void this.announcements.add(`${taskId}:${version}`);
  }

  listen(): void {
    if (this.polling) return;
    this.polling = new Loop(
      POLL_MS,
      () => this.poll(),
      (error) => logError('Polling for changes failed', error),
    );
    const subscriber = this.redis.connect().on('message', (_channel: string, lines: string) => {
      for (const line of lines.split(' ')) this.hear(line.slice(0, 36), Number(line.slice(37)));
    });
    subscriber.subscribe(this.channel).catch((error) => logError('Wake-ups could not be subscribed to', error));
  }

  /** Waits until a task is past the version seen, and gives its new one. At the timeout or the signal, it gives `seen`. */
  after(taskId: string, seen: number, timeoutMs: number, signal?: AbortSignal): Promise<number> {
    this.listen();
    const latest = this.heard[0].get(taskId) ?? this.heard[1].get(taskId) ?? 0;
    if (latest > seen || signal?.aborted) return Promise.resolve(Math.max(latest, seen));

    return new Promise((resolve) => {
      const waiters = this.waiters.get(taskId) ?? new Set();
      const giveUp = () => waiter.wake(seen);
      const timer = setTimeout(giveUp, timeoutMs);
      const waiter: Waiter = {
        seen,
        wake: (version) => {
          clearTimeout(timer);
          signal?.removeEventListener('abort', giveUp);
          waiters.delete(waiter);
          if (waiters.size === 0) this.waiters.delete(taskId);
          resolve(version);
        },
      };
      signal?.addEventListener('abort', giveUp);
      this.waiters.set(taskId, waiters.add(waiter));
    });
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([this.polling?.stop(), this.redis.isUp && this.announcements.flushed()]);
  }

  private get channel(): string {
    return `${this.redis.prefix}:changes`;
  }

  private hear(taskId: string, version: number): void {
    if (version > (this.heard[0].get(taskId) ?? 0)) this.heard[0].set(taskId, version);
    for (const waiter of this.waiters.get(taskId) ?? []) if (version > waiter.seen) waiter.wake(version);
  }

  private async poll(): Promise<void> {
    this.heard = [new Map(), this.heard[0]];
    const oldestSeen = new Map<string, number>();
    for (const [taskId, waiters] of this.waiters) {
      for (const { seen } of waiters) oldestSeen.set(taskId, Math.min(seen, oldestSeen.get(taskId) ?? seen));
    }
    if (oldestSeen.size === 0) return;
    for (const { id, version } of await this.heads.changed(oldestSeen)) this.hear(id, version);
  }

  private async publish(lines: string[]): Promise<void[]> {
    await this.redis.client
      .publish(this.channel, lines.join(' '))
      .catch((error) => logError('A wake-up was lost', error));
    return [];
  }
}

import { cached, within } from '@blotter/async';
import { Settings } from '@blotter/config';
import { BlotterError } from '@blotter/errors';
import { Heads } from '@blotter/event-store';
import { RedisLink } from '@blotter/work';
import { Injectable } from '@nestjs/common';

// A gateway takes a second's allowance from Redis in this many shares, and not request by request.
const SHARES = 100;
const REDIS_PATIENCE_MS = 100;

interface Allowance {
  used: number;
  granted: number;
  spent: boolean;
  refill?: Promise<void>;
}

/** What each organization may ask of the fleet. */
@Injectable()
export class Quotas {
  private second = 0;
  private allowances = new Map<string, Allowance>();
  private readonly backlog = cached(250, async (organizationId) => {
    const { submitted = 0, working = 0 } = await this.heads.countByState(organizationId);
    return { size: submitted + working };
  });

  constructor(
    private readonly redis: RedisLink,
    private readonly heads: Heads,
    private readonly settings: Settings,
  ) {}

  async admitRequest(organizationId: string): Promise<void> {
    const allowance = this.allowanceOf(organizationId);
    const turn = ++allowance.used;
    while (turn > allowance.granted && !allowance.spent)
      await (allowance.refill ??= this.refill(organizationId, allowance));
    if (turn > allowance.granted) {
      throw new BlotterError(
        'rate-limited',
        `The organization is over its ${this.settings.maxRequestsPerSecond} requests a second. Retry in a second.`,
      );
    }
  }

  /** Counts one more queued task, and tells whether there was room for it. */
  async admitTask(organizationId: string): Promise<boolean> {
    const backlog = await this.backlog(organizationId);
    return backlog.size++ < this.settings.maxQueuedTasks;
  }

  private allowanceOf(organizationId: string): Allowance {
    const second = Math.floor(Date.now() / 1000);
    if (second !== this.second) [this.second, this.allowances] = [second, new Map<string, Allowance>()];
    let allowance = this.allowances.get(organizationId);
    if (!allowance) this.allowances.set(organizationId, (allowance = { used: 0, granted: 0, spent: false }));
    return allowance;
  }

  private async refill(organizationId: string, allowance: Allowance): Promise<void> {
    const limit = this.settings.maxRequestsPerSecond;
    const share = Math.ceil(limit / SHARES);
    const key = `${this.redis.prefix}:rate:${organizationId}:${this.second}`;
    // Without Redis, each gateway applies the limit by itself.
    let takenBefore = allowance.granted;
    const asking =
      this.redis.isUp && this.redis.client.status === 'ready'
        ? this.redis.client.multi().incrby(key, share).expire(key, 5).exec()
        : Promise.resolve(null);
    await within(
      REDIS_PATIENCE_MS,
      asking.then((replies) => (takenBefore = Math.max(takenBefore, Number(replies?.[0]?.[1] ?? 0) - share))),
    );
    allowance.granted += Math.max(0, Math.min(share, limit - takenBefore));
    allowance.spent = takenBefore + share >= limit;
    allowance.refill = undefined;
  }
}

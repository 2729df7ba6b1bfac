import { Batcher } from '@blotter/async';
import { logError, Settings } from '@blotter/config';
import { Dispatcher, type WorkOrder } from '@blotter/engine';
import { Heads, WebhookCursors } from '@blotter/event-store';
import type { Queue as QueueName } from '@blotter/tasks';
import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { Queue } from 'bullmq';
import { Consumer, type Consumption } from './consumer';
import { toJobs, type Job, type JobData } from './jobs';
import { RedisLink } from './redis-link';
import { takeTurns } from './turns';

/** Carries task ids to workers through BullMQ. The database knows what is owed, so a lost job only costs time. */
@Injectable()
export class Queues extends Dispatcher implements BeforeApplicationShutdown {
  private readonly queues = new Map<QueueName, Queue<JobData>>();
  private readonly orders = new Batcher<WorkOrder>({ flush: (orders) => this.addAll(orders) });

  constructor(
    private readonly redis: RedisLink,
    private readonly heads: Heads,
    private readonly webhooks: WebhookCursors,
    private readonly settings: Settings,
  ) {
    super();
  }

  dispatch(order: WorkOrder): void {
    void this.orders.add(order);
  }

  consume(name: QueueName, concurrency: number, handle: Consumption['handle']): Consumer {
    return new Consumer(this.redis, {
      queue: this.queue(name),
      concurrency,
      leaseMs: Math.round(this.settings.leaseSeconds * 1000),
      handle,
      waiting: (limit) => (name === 'webhooks' ? this.webhooks.waiting(limit) : this.heads.waiting(name, limit)),
    });
  }

  /** The jobs that wait and those under way, and how long the next one has waited. */
  async measure(name: QueueName): Promise<{ waiting: number; active: number; ageSeconds: number }> {
    // BullMQ would wait out an outage.
    await this.redis.check();
    const queue = this.queue(name);
    const [counts, [next]] = await Promise.all([
      queue.getJobCounts('prioritized', 'waiting', 'active'),
      queue.getPrioritized(0, 0),
    ]);
    const { prioritized = 0, waiting = 0, active = 0 } = counts;
    return { waiting: prioritized + waiting, active, ageSeconds: next ? (Date.now() - next.timestamp) / 1000 : 0 };
  }

  /** The processes that take from a queue, or null where Redis does not list its clients, as some hosted ones do not. */
  async countWorkers(name: QueueName): Promise<number | null> {
    const clients = await this.queue(name)
      .getWorkers()
      .catch(() => null);
    // BullMQ reports some refusals as a client with no address.
    return clients?.every(({ addr }) => addr) ? clients.length : null;
  }

  async beforeApplicationShutdown(): Promise<void> {
    if (this.redis.isUp) await this.orders.flushed();
  }

  private async addAll(orders: WorkOrder[]): Promise<void[]> {
    const jobs = toJobs(orders);
    const names = new Set(jobs.map(({ queue }) => queue));
    const adding = [...names].map((name) =>
      this.add(
        this.queue(name),
        jobs.filter(({ queue }) => queue === name),
      ),
    );
    await Promise.all(adding).catch((error) => logError('Work could not be queued, and is left to the sweep', error));
    return [];
  }

  private async add(queue: Queue<JobData>, jobs: Job[]): Promise<void> {
    const turns = await takeTurns(this.redis.client, queue, jobs);
    // Most batches are one job, for which the pipeline of `addBulk` costs more than the job does.
    await Promise.all(
      jobs.flatMap(({ id, data }, index) =>
        turns[index] ? queue.add('step', data, { jobId: id, priority: turns[index] }) : [],
      ),
    );
  }

  private queue(name: QueueName): Queue<JobData> {
    let queue = this.queues.get(name);
    if (!queue) {
      queue = new Queue<JobData>(name, {
        connection: this.redis.client,
        prefix: this.redis.prefix,
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
        streams: { events: { maxLen: 100 } },
        // A check that failed in an outage would never be repeated, and would leave the queue unusable.
        skipVersionCheck: true,
        skipWaitingForReady: true,
      });
      this.queues.set(
        name,
        queue.on('error', (error) => logError('A queue met an error', error, { queue: name })),
      );
    }
    return queue;
  }
}

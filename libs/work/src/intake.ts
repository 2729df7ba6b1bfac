import { Loop } from '@blotter/async';
import { log, logError } from '@blotter/config';
import { Worker, type Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { JobData } from './jobs';
import { SILENCE_MS, type RedisLink } from './redis-link';

const WATCH_MS = 1000;
// Longer than BullMQ takes to get over a lost connection, also on a crowded machine.
const IDLE_LOOKS = 20;

interface Options {
  queue: Queue<JobData>;
  concurrency: number;
  leaseMs: number;
  hasRoom(): boolean;
  run(job: JobData, again: boolean): Promise<void>;
}

/**
 * Takes a queue's jobs through a BullMQ worker, and replaces one that does not take them. One that meets an error while
 * it first connects never tries again.
 */
export class Intake {
  private readonly connection: Redis;
  private readonly watching: Loop;
  private worker: Worker<JobData>;
  private isBroken = false;
  private idleLooks = 0;

  constructor(
    private readonly redis: RedisLink,
    private readonly of: Options,
  ) {
    this.connection = redis.connect();
    this.worker = this.startWorker();
    this.watching = new Loop(
      WATCH_MS,
      () => this.watch(),
      (error) => logError('A queue consumer could not be watched', error, { queue: of.queue.name }),
    );
  }

  async close(): Promise<void> {
    // BullMQ would wait out an outage.
    await Promise.all([this.watching.stop(), this.worker.close(this.isBroken || !this.redis.isUp)]);
  }

  private startWorker(): Worker<JobData> {
    const { queue, concurrency, leaseMs } = this.of;
    const worker = new Worker<JobData>(
      queue.name,
      ({ data, attemptsStarted }) => {
        this.idleLooks = 0;
        return this.of.run(data, data.again ?? attemptsStarted > 1);
      },
      {
        connection: this.connection,
        prefix: this.redis.prefix,
        // One that has failed to connect would spin, and leave the process no time for anything else.
        autorun: false,
        concurrency,
        lockDuration: leaseMs,
        stalledInterval: leaseMs >> 1,
        runRetryDelay: 500,
        // In seconds. A longer wait for a job would look like a lost connection.
        drainDelay: SILENCE_MS / 2000,
      },
    );
    worker
      .waitUntilReady()
      .then(() => worker.run())
      .catch(() => (this.isBroken ||= worker === this.worker));
    return worker.on('error', (error) => logError('A queue consumer met an error', error, { queue: queue.name }));
  }

  private async watch(): Promise<void> {
    if (!this.redis.isUp) return void (this.idleLooks = 0);
    const leavesJobs = this.of.hasRoom() && (await this.of.queue.getJobCountByTypes('prioritized', 'waiting')) > 0;
    this.idleLooks = leavesJobs ? this.idleLooks + 1 : 0;
    if (this.worker.closing || (!this.isBroken && this.idleLooks < IDLE_LOOKS)) return;
    log.warn({ queue: this.of.queue.name }, 'A queue consumer took no jobs, and is made anew');
    // Its jobs under way run on. If they are handed out again, the claim decides.
    void this.worker.close(true);
    [this.isBroken, this.idleLooks] = [false, 0];
    this.worker = this.startWorker();
  }
}

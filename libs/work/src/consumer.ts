import { Loop } from '@blotter/async';
import { logError } from '@blotter/config';
import type { Queue as QueueName } from '@blotter/tasks';
import type { Queue } from 'bullmq';
import { Intake } from './intake';
import { stepsPerJob, type JobData } from './jobs';
import type { RedisLink } from './redis-link';
import { findNext } from './turns';

const LOOK_MS = 200;

export interface Consumption {
  queue: Queue<JobData>;
  concurrency: number;
  leaseMs: number;
  /** It is told whether the task may have been handed out before. */
  handle(taskId: string, again: boolean): Promise<void>;
  /** What the database says is waiting, so many for each organization. */
  waiting(limitEach: number): Promise<{ taskId: string; organizationId: string }[]>;
}

/**
 * Works off one queue. Taking turns is not enough where jobs are long: one organization's would hold every slot. So
 * while the slots are all taken, a few spare ones serve the organizations that hold little.
 */
export class Consumer {
  private readonly intake: Intake;
  private readonly looking: Loop;
  private readonly slots: number;
  private readonly underWay = new Map<JobData, Promise<unknown>>();

  constructor(
    private readonly redis: RedisLink,
    private readonly of: Consumption,
  ) {
    const { queue, concurrency, leaseMs } = of;
    const ids = { queue: queue.name };
    this.slots = concurrency + Math.max(2, Math.ceil(concurrency / 4));
    this.intake = new Intake(redis, {
      queue,
      concurrency,
      leaseMs,
      hasRoom: () => this.underWay.size < concurrency,
      run: (job, again) => this.run(job, again),
    });
    this.looking = new Loop(
      LOOK_MS,
      () => (redis.isUp ? this.fillSpareSlot() : this.fillFromDatabase()),
      (error) => logError('Looking for waiting work failed', error, ids),
    );
  }

  /** Takes no more jobs, and waits for those under way. */
  async close(): Promise<void> {
    await Promise.all([this.looking.stop(), this.intake.close()]);
    await Promise.all(this.underWay.values());
  }

  private async run(job: JobData, again = job.again ?? false): Promise<void> {
    // No error reaches BullMQ, which would store its message in clear.
    const attempt = (taskId: string) =>
      this.of
        .handle(taskId, again)
        .catch((error) => logError('A step broke off', error, { taskId, queue: this.of.queue.name }));
    // A full Redis may have evicted the job's data. The sweep then queues its tasks again.
    const running = Promise.all(job.taskIds?.map(attempt) ?? []);
    this.underWay.set(job, running);
    await running;
    this.underWay.delete(job);
  }

  /** The job leaves Redis before it is done. Should this process die, the sweep makes that good. */
  private async fillSpareSlot(): Promise<boolean> {
    const { queue, concurrency } = this.of;
    if (this.underWay.size < concurrency || this.underWay.size >= this.slots) return false;
    const sated = [...this.holdings()].flatMap(([organizationId, held]) => (this.hasSlot(held) ? [] : organizationId));
    const id = await findNext(this.redis.client, queue, sated);
    if (!id) return false;
    const job = await queue.getJob(id);
    if ((await queue.remove(id)) && job) void this.run(job.data);
    return job !== undefined;
  }

  /** Without Redis, work goes on more slowly. Every worker finds the same steps, and the claim decides. */
  private async fillFromDatabase(): Promise<void> {
    if (this.underWay.size >= this.slots) return;
    const size = stepsPerJob(this.of.queue.name as QueueName);
    const waiting = await this.of.waiting(Math.min(this.of.concurrency * size, 1000));
    const taken = new Set([...this.underWay.keys()].flatMap(({ taskIds }) => taskIds));
    const backlogs = new Map<string, string[]>();
    for (const { organizationId, taskId } of waiting)
      if (!taken.has(taskId)) backlogs.set(organizationId, [...(backlogs.get(organizationId) ?? []), taskId]);
    const holdings = this.holdings();
    // An organization that is served moves to the end, where this loop meets it again.
    for (const [organizationId, taskIds] of backlogs) {
      const held = holdings.get(organizationId) ?? 0;
      backlogs.delete(organizationId);
      if (!this.hasSlot(held)) continue;
      void this.run({ organizationId, taskIds: taskIds.splice(0, size), again: true });
      holdings.set(organizationId, held + 1);
      if (taskIds.length > 0) backlogs.set(organizationId, taskIds);
    }
  }

  /** An organization gets a spare slot only while more are free than it holds, so that some are always left. */
  private hasSlot(held: number): boolean {
    const { size } = this.underWay;
    return size < this.of.concurrency || held < Math.min(this.of.concurrency, this.slots - size);
  }

  private holdings(): Map<string, number> {
    const holdings = new Map<string, number>();
    for (const { organizationId } of this.underWay.keys())
      holdings.set(organizationId, (holdings.get(organizationId) ?? 0) + 1);
    return holdings;
  }
}

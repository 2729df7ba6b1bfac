import type { WorkOrder } from '@blotter/engine';
import type { Queue } from '@blotter/tasks';

// A job costs more than a short step does, so those that are owed together travel together.
const SHORT_STEPS: readonly Queue[] = ['text', 'webhooks'];
const SHORT_STEPS_PER_JOB = 24;

export interface JobData {
  organizationId: string;
  taskIds: string[];
  /** Whether the tasks may have been handed out before. */
  again?: boolean;
}

export interface Job {
  /** It begins with the organization's id. */
  id: string;
  queue: Queue;
  data: JobData;
}

export const stepsPerJob = (queue: Queue): number => (SHORT_STEPS.includes(queue) ? SHORT_STEPS_PER_JOB : 1);

export function toJobs(orders: WorkOrder[]): Job[] {
  const jobs: Job[] = [];
  const filling = new Map<string, JobData>();
  for (const { queue, organizationId, taskId, ticket, again } of orders) {
    const group = `${queue} ${organizationId}`;
    const open = again ? undefined : filling.get(group);
    if (open && open.taskIds.length < stepsPerJob(queue)) {
      open.taskIds.push(taskId);
      continue;
    }
    const data = { organizationId, taskIds: [taskId], again };
    jobs.push({ id: `${organizationId}-${taskId}-${ticket}`, queue, data });
    if (!again) filling.set(group, data);
  }
  return jobs;
}

import type { Queue } from '@blotter/tasks';

export interface WorkOrder {
  queue: Queue;
  organizationId: string;
  taskId: string;
  ticket: number;
  /** Whether the step may have been handed out before. */
  again?: boolean;
}

// Both are hints that follow a commit. They may be lost, and they never fail or delay the caller.

export abstract class Dispatcher {
  abstract dispatch(order: WorkOrder): void;
}

export abstract class Waker {
  abstract announce(taskId: string, version: number): void;
}

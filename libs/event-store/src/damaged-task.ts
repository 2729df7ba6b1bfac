import { logError } from '@blotter/config';
import { BlotterError, hasCode } from '@blotter/errors';

/** A task's key or one of its payloads does not open. The master key is not at fault: a wrong one stops the start. */
export class DamagedTask extends BlotterError {
  constructor(readonly taskId: string) {
    super(
      'internal',
      `The stored key or content of task ${taskId} is damaged, so it cannot be read. Erase it with DELETE /api/tasks/{id}, or restore a backup.`,
    );
  }
}

/** Runs a step that opens something of a task. */
export function opening<T>(taskId: string, step: () => T): T {
  try {
    return step();
  } catch {
    throw new DamagedTask(taskId);
  }
}

/** For a reader of many tasks, whom one that is damaged, or was purged just now, must not stop. */
export function skipIfLost(error: unknown): undefined {
  if (error instanceof DamagedTask) logError('A damaged task was left out', error, { taskId: error.taskId });
  else if (!hasCode(error, 'task-not-found')) throw error;
  return undefined;
}

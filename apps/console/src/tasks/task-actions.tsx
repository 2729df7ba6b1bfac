import { isFinal } from '@blotter/tasks';
import { cancelTask } from '../api/a2a';
import { cache, request } from '../api/http';
import { contentKey, refreshTasks } from '../api/queries';
import type { Summary } from '../api/types';
import { useScope } from '../session/session';
import { Ask } from '../ui/dialog';
import { shortId } from '../ui/format';

async function erase(id: string) {
  await request(`/api/tasks/${id}`, { method: 'DELETE' });
  await refreshTasks();
  cache.removeQueries({ queryKey: contentKey(id) });
}

interface Props {
  task: Summary;
  className?: string;
  onToggle?: (open: boolean) => void;
}

export function TaskActions({ task: { id, state }, ...shared }: Props) {
  const [sends, administers] = [useScope('a2a'), useScope('admin')];
  return (
    <>
      {sends && !isFinal(state) && (
        <Ask
          label="Cancel"
          {...shared}
          title={`Cancel task ${shortId(id)}?`}
          confirm="Cancel the task"
          danger
          act={() => cancelTask(id).then(refreshTasks)}
        >
          <p>The work under way stops, and the task cannot be resumed.</p>
        </Ask>
      )}
      {(sends || administers) && (
        <Ask
          label="Erase"
          {...shared}
          title={`Erase task ${shortId(id)}?`}
          confirm="Erase for good"
          danger
          act={() => erase(id)}
        >
          <p>
            Its messages, files and results are deleted, and its tokens can no longer be restored from it. Its audit
            trail stays. {!administers && 'You can only erase the tasks that you sent.'}
          </p>
        </Ask>
      )}
    </>
  );
}

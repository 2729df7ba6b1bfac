import type { Policy } from '@blotter/policy';
import { isRunning } from '@blotter/tasks';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { dataField, send, type Outgoing } from '../api/a2a';
import { useSummary } from '../api/queries';
import type { Artifact, Entity, Task } from '../api/types';
import { Highlighted } from '../task/findings';
import { ArtifactView } from '../task/parts';
import { Pending } from '../task/pending';
import { Waiting } from '../task/waiting';
import { WithContent } from '../task/with-content';
import { Card } from '../ui/page';
import { Loaded } from '../ui/states';
import type { Input } from './source';

/** A task, with what it was made from. */
export interface Run {
  id: string;
  message: Outgoing;
  input: Input;
  policy: Policy;
  environmentId: string;
}

export const Outcome = ({ run }: { run: Run }) => (
  <Followed id={run.id}>
    {(artifact, { history = [] }) => (
      <>
        {!run.input.file && (
          <Card title="Findings">
            <Highlighted text={run.input.text} spans={dataField<Entity[]>(artifact.parts, 'entities') ?? []} labeled />
          </Card>
        )}
        <Card title="Result" actions={<Link to={`/tasks/${run.id}`}>Open the task</Link>}>
          <ArtifactView taskId={run.id} artifact={artifact} />
        </Card>
        {/* A second task would ask for the same review or password again. */}
        {run.input.file && history.length === 1 && <FileFindings run={run} />}
      </>
    )}
  </Followed>
);

/** A redacted file comes with counts alone. The values and their places take a task of their own. */
function FileFindings({ run: { id, message } }: { run: Run }) {
  const detection = useQuery({
    queryKey: ['detection', id],
    queryFn: () => send({ ...message, options: { ...message.options, skill: 'pii-detect' } }),
    staleTime: Infinity,
  });
  return (
    <Loaded query={detection}>
      {(taskId) => (
        <Followed id={taskId}>
          {(artifact) => (
            <Card title="Findings">
              <ArtifactView taskId={taskId} artifact={artifact} />
            </Card>
          )}
        </Followed>
      )}
    </Loaded>
  );
}

/** Shows a task's progress and questions, and then its artifact. */
const Followed = ({ id, children }: { id: string; children: (artifact: Artifact, task: Task) => ReactNode }) => (
  <Loaded query={useSummary(id)}>
    {(summary) =>
      summary ? (
        <>
          <Waiting summary={summary} />
          {!isRunning(summary.state) && (
            <WithContent summary={summary}>
              {(task) => (task.artifacts?.[0] ? children(task.artifacts[0], task) : <Pending task={task} />)}
            </WithContent>
          )}
        </>
      ) : (
        <p className="note calm">The task has expired or was erased.</p>
      )
    }
  </Loaded>
);

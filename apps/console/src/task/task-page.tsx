import { Link, useParams } from 'react-router';
import { hasStatus } from '../api/http';
import { placesOf, useContent, useSummary, useWorkspaces } from '../api/queries';
import type { Summary, Trail } from '../api/types';
import { useScope } from '../session/session';
import { TaskActions } from '../tasks/task-actions';
import { StateBadge } from '../ui/badges';
import { fullTime, shortId, Time } from '../ui/format';
import { Card, Facts, Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { useReplay, useTrail } from './audit';
import { Artifacts, History } from './conversation';
import { Pending } from './pending';
import { Replay } from './replay';
import { useActorNames } from './use-actor-names';
import { Waiting } from './waiting';

export function TaskPage() {
  const { id = '' } = useParams();
  return (
    <Loaded query={useSummary(id)}>{(summary) => (summary ? <Live summary={summary} /> : <Gone id={id} />)}</Loaded>
  );
}

function Live({ summary }: { summary: Summary }) {
  const { id, contextId, environmentId, skill, createdAt, changedAt, expiresAt, needsReview } = summary;
  const [reads, audits, restores] = [useScope('a2a'), useScope('audit'), useScope('restore')];
  const [content, trail] = [useContent(summary), useTrail(id)];
  const audit = useReplay(id, trail.data?.events.at(-1)?.version, false).data?.audit;
  const nameOf = useActorNames();
  const place = placesOf(useWorkspaces().data).find((each) => each.environmentId === environmentId);
  return (
    <Page
      title={`Task ${shortId(id)}`}
      heading={summary.title ?? content.data?.metadata?.gradial?.title}
      about={<code>{id}</code>}
      actions={<TaskActions task={summary} />}
    >
      <Waiting summary={summary} audit={audit} />
      <div className="card across">
        <Facts of={{ State: <StateBadge {...summary} />, Skill: skill, Environment: place?.label }} />
        <Facts
          of={{
            Created: fullTime(createdAt),
            Changed: <Time of={changedAt} />,
            Expires: expiresAt && <Time of={expiresAt} />,
          }}
        />
        <Facts of={{ Sender: nameOf(summary.sender), Context: <code>{contextId}</code> }} />
      </div>
      {reads && (
        <Loaded query={content}>
          {(task) => (
            <>
              {(restores || !needsReview) && <Pending task={task} />}
              <div className="columns">
                <Card title="Messages">
                  <History task={task} />
                </Card>
                <Card title="Results">
                  {task.artifacts?.length ? <Artifacts task={task} /> : <p className="soft">No results.</p>}
                </Card>
              </div>
            </>
          )}
        </Loaded>
      )}
      {audits ? (
        <Loaded query={trail}>{(loaded) => <Replay id={id} trail={loaded} erased={false} />}</Loaded>
      ) : (
        <p className="soft">The timeline and the replay need the audit scope.</p>
      )}
    </Page>
  );
}

/** A purged task leaves its trail behind. */
function Gone({ id }: { id: string }) {
  const [audits, trail] = [useScope('audit'), useTrail(id)];
  return (
    <Page title={`Task ${shortId(id)}`} about={<code>{id}</code>}>
      {!audits || hasStatus(trail.error, 404) ? (
        <Empty title="There is no such task">
          {audits ? 'Check the id.' : 'It may have expired or been erased.'} <Link to="/tasks">See all tasks</Link>
        </Empty>
      ) : (
        <Loaded query={trail}>
          {(loaded) => (
            <>
              <p className="note calm">{purgeNotice(loaded)}</p>
              <Replay id={id} trail={loaded} erased />
            </>
          )}
        </Loaded>
      )}
    </Page>
  );
}

function purgeNotice({ events }: Trail): string {
  const purge = events.find(({ type }) => type === 'task.purged');
  const how = purge
    ? `${purge.data.reason === 'erased' ? 'was erased' : 'expired'} on ${fullTime(purge.at)}`
    : 'is gone';
  return `This task's content ${how}. Its audit trail, which holds no content, remains.`;
}

import { Link, useSearchParams } from 'react-router';
import { placesOf, useSummary, useWorkspaces } from '../api/queries';
import type { Task } from '../api/types';
import { useScope } from '../session/session';
import { Withheld } from '../task/conversation';
import { Highlighted } from '../task/findings';
import { spansIn } from '../task/occurrences';
import { Parts } from '../task/parts';
import { findingsOf, Pending } from '../task/pending';
import { useActorNames } from '../task/use-actor-names';
import { WithContent } from '../task/with-content';
import { shortId, Time } from '../ui/format';
import { Card, Page } from '../ui/page';
import { Empty, Loaded, showInView } from '../ui/states';
import { Pager } from './pager';
import { useSearch } from './use-search';

export function ReviewPage() {
  const { query, ...pages } = useSearch({ state: 'review' });
  const [parameters] = useSearchParams();
  const decides = useScope('restore');
  const places = placesOf(useWorkspaces().data);
  const chosen = parameters.get('task');
  const nameOf = useActorNames();
  return (
    <Page title="Review" about="Tasks whose policy asks a person to approve the findings first.">
      {!decides && <p className="note warn">Deciding needs the restore scope. An admin can give it to you.</p>}
      <Loaded query={query}>
        {({ tasks }) =>
          tasks.length === 0 && !chosen && !pages.older && !pages.newer ? (
            <div className="card">
              <Empty title="Nothing waits for review">Tasks come here when their policy has review switched on.</Empty>
            </div>
          ) : (
            <div className="columns narrow-first">
              <nav className="card list" aria-label="Tasks to review">
                {tasks.length === 0 && <p className="soft">Nothing waits for review</p>}
                {tasks.map(({ id, title, sender, skill, environmentId, changedAt }) => (
                  <Link key={id} to={`?task=${id}`} aria-current={id === chosen}>
                    <div className="clipped">{title ?? `Task ${shortId(id)}`}</div>
                    <small className="below">{`${skill} from ${nameOf(sender)}`}</small>
                    <small>
                      {places.find((place) => place.environmentId === environmentId)?.label} · <Time of={changedAt} />
                    </small>
                  </Link>
                ))}
              </nav>
              {chosen ? <Chosen key={chosen} id={chosen} decides={decides} /> : <Choose />}
            </div>
          )
        }
      </Loaded>
      <Pager {...pages} />
    </Page>
  );
}

const Choose = () => (
  <div className="card">
    <Empty title="Choose a task">Opening one that someone else sent is recorded in its audit trail.</Empty>
  </div>
);

/** It is followed by its id, so that it stays open when newer tasks push it off the page. */
const Chosen = ({ id, decides }: { id: string; decides: boolean }) => (
  <div className="stack" ref={showInView}>
    <Loaded query={useSummary(id)}>
      {(summary) =>
        summary?.needsReview ? (
          <WithContent summary={summary}>
            {(task) => (
              <>
                <Sent task={task} />
                {decides && <Pending task={task} />}
              </>
            )}
          </WithContent>
        ) : (
          <p className="note calm" role="status">
            {summary
              ? `This task no longer waits for review. It is ${summary.state}.`
              : 'This task has expired or was erased.'}{' '}
            <Link to={`/tasks/${id}`}>Open the task</Link>
          </p>
        )
      }
    </Loaded>
  </div>
);

function Sent({ task }: { task: Task }) {
  const parts = task.history?.flatMap(({ role, parts }) => (role === 'user' ? parts : [])) ?? [];
  const findings = findingsOf(task) ?? [];
  return (
    <Card title="What was sent" actions={<Link to={`/tasks/${task.id}`}>Open the task</Link>}>
      {parts.length === 0 && <Withheld />}
      {parts.map((part, index) =>
        part.kind === 'text' ? (
          <Highlighted key={index} text={part.text} spans={spansIn(part.text, findings)} labeled />
        ) : (
          <Parts key={index} taskId={task.id} parts={[part]} />
        ),
      )}
    </Card>
  );
}

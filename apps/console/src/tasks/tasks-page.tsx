import { useState } from 'react';
import { Link } from 'react-router';
import { useWorkspaces } from '../api/queries';
import type { Summary } from '../api/types';
import { useScope } from '../session/session';
import { StateBadge } from '../ui/badges';
import { Check } from '../ui/form';
import { isId, shortId, Time } from '../ui/format';
import { Page, Table } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { Filters, useFilters } from './filters';
import { Pager } from './pager';
import { TaskActions } from './task-actions';
import { useSearch } from './use-search';

export function TasksPage() {
  const filters = useFilters();
  const [live, setLive] = useState(true);
  const { query, ...pages } = useSearch(filters.criteria, live);
  return (
    <Page
      title="Tasks"
      about="Your organization's tasks, the latest change first."
      actions={<Check label="Live" checked={live} onChange={({ target }) => setLive(target.checked)} />}
    >
      <Filters {...filters} />
      <Loaded query={query}>
        {({ tasks }) => <div className="card">{tasks.length > 0 ? <Rows tasks={tasks} /> : <None {...filters} />}</div>}
      </Loaded>
      <Pager {...pages} />
    </Page>
  );
}

function Rows({ tasks }: { tasks: Summary[] }) {
  const workspaces = useWorkspaces().data;
  // A dialog would vanish with its row, so the rows stand still while one is open.
  const [held, hold] = useState<Summary[]>();
  return (
    <Table columns={['Task', 'State', 'Skill', 'Workspace', 'Changed', '']}>
      {(held ?? tasks).map((task) => (
        <tr key={task.id}>
          <td className="wide">
            <div className="clipped">
              <Link to={`/tasks/${task.id}`}>
                <code>{shortId(task.id)}</code>
              </Link>{' '}
              {task.title} {task.note && <small>{task.note}</small>}
            </div>
          </td>
          <td>
            <StateBadge {...task} />
          </td>
          <td>{task.skill ?? '–'}</td>
          <td>{workspaces?.find(({ id }) => id === task.workspaceId)?.name}</td>
          <td>
            <Time of={task.changedAt} />
          </td>
          <td className="actions">
            <TaskActions task={task} className="quiet" onToggle={(open) => hold(open ? tasks : undefined)} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

function None({ criteria, clear }: ReturnType<typeof useFilters>) {
  const [audits, { id = '' }] = [useScope('audit'), criteria];
  if (!Object.values(criteria).some(Boolean)) {
    return (
      <Empty title="No tasks yet">
        Send one from the <Link to="/playground">playground</Link>, or to <code>{location.origin}/a2a</code>. It shows
        here by itself.
      </Empty>
    );
  }
  return (
    <Empty title="No task matches">
      Erased and expired tasks are not listed.{' '}
      {audits && isId(id) && <Link to={`/tasks/${id.toLowerCase()}`}>Look for its audit trail.</Link>}{' '}
      <button className="quiet" onClick={clear}>
        Clear the filters
      </button>
    </Empty>
  );
}

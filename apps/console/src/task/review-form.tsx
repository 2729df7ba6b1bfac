import { useState } from 'react';
import { send } from '../api/a2a';
import { refreshTasks } from '../api/queries';
import { useScope } from '../session/session';
import { Ask } from '../ui/dialog';
import { Field, linesOf, textOf } from '../ui/form';
import { count } from '../ui/format';
import { Card, Table } from '../ui/page';
import { useDraft } from '../ui/use-draft';
import { TypeTag } from './findings';
import { Occurrences, type Finding } from './occurrences';

/** More than this are not read at a glance. */
const SEARCHED_FROM = 10;

export function ReviewForm({ taskId, said, findings }: { taskId: string; said: string; findings: Finding[] }) {
  const [dropped, setDropped] = useDraft<string[]>(`dropped in ${taskId}`, []);
  const [added, setAdded] = useDraft(`added in ${taskId}`, '');
  const [search, setSearch] = useState('');
  const toggle = (id: string) =>
    setDropped(dropped.includes(id) ? dropped.filter((each) => each !== id) : [...dropped, id]);
  const answer = (answers: object) =>
    send({ taskId, parts: [{ kind: 'data', data: { answers } }] }).finally(refreshTasks);
  const shown = findings.filter(({ text, type }) => `${text} ${type}`.toLowerCase().includes(search.toLowerCase()));
  const spared = findings.flatMap(({ id, occurrences = [] }) =>
    occurrences.filter((each) => dropped.includes(id) || dropped.includes(each.id)),
  );
  return (
    <Card title="Findings to review">
      <p className="soft" role="status">
        {said}
      </p>
      {findings.length >= SEARCHED_FROM && (
        <Field label="Find a value or a type">
          <input type="search" value={search} onChange={({ target }) => setSearch(target.value)} />
        </Field>
      )}
      {shown.length > 0 && (
        <Table columns={['Redact', 'Value', 'Type', 'Times']}>
          {shown.map(({ id, type, text, count: times, occurrences = [] }) => (
            <tr key={id}>
              <td>
                <input
                  type="checkbox"
                  aria-label={`Redact ${text}`}
                  checked={!dropped.includes(id)}
                  onChange={() => toggle(id)}
                />
              </td>
              <td className="wraps">
                {text}
                {occurrences.length > 0 && <Occurrences {...{ text, occurrences, dropped, toggle }} />}
              </td>
              <td>
                <TypeTag type={type} />
              </td>
              <td>{times}</td>
            </tr>
          ))}
        </Table>
      )}
      <Field label="Also redact" hint="What was missed, one term a line.">
        <textarea rows={2} value={added} onChange={({ target }) => setAdded(target.value)} />
      </Field>
      {useScope('restore') ? (
        <div className="row">
          <Ask
            label="Approve"
            className="primary"
            title="Release the result?"
            confirm="Approve and release"
            act={() => answer({ decision: 'approve', drop: dropped, add: linesOf(added) })}
          >
            <p>
              You leave {count(spared.length, 'occurrence')} readable, and add {count(linesOf(added).length, 'term')}.
              This cannot be undone.
            </p>
          </Ask>
          <Ask
            label="Reject"
            title="Reject the task?"
            confirm="Reject the task"
            danger
            act={(form) => answer({ decision: 'reject', reason: textOf(form, 'reason') })}
          >
            <Field label="Reason" hint="The sender sees it. Nothing is released.">
              <textarea name="reason" rows={2} />
            </Field>
          </Ask>
        </div>
      ) : (
        <p className="note warn">A holder of the restore scope has to decide.</p>
      )}
    </Card>
  );
}

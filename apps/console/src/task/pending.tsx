import { isPaused } from '@blotter/tasks';
import { useMutation } from '@tanstack/react-query';
import { dataField, send } from '../api/a2a';
import { refreshTasks } from '../api/queries';
import type { Part, Question, Task } from '../api/types';
import { useScope } from '../session/session';
import { asOptions, Field, Form, linesOf, Select, textOf } from '../ui/form';
import { Card, Table } from '../ui/page';
import { ErrorNote } from '../ui/states';
import { TypeTag } from './findings';
import { ignoreEnter, Occurrences, type Finding } from './occurrences';

const questionsOf = ({ status }: Task) =>
  dataField<{ pendingInput?: { questions: Question[] } }>(status.message?.parts, 'gradial')?.pendingInput?.questions ??
  [];

/** The findings of a task that waits for review, for those who may see them. */
export const findingsOf = (task: Task) =>
  questionsOf(task)[0]?.id === 'decision' ? dataField<Finding[]>(task.status.message?.parts, 'findings') : undefined;

/** What a paused task asks, as a form that answers it. */
export function Pending({ task }: { task: Task }) {
  const { id, status } = task;
  if (!isPaused(status.state)) return null;
  const said = (status.message?.parts ?? []).flatMap((part) => (part.kind === 'text' ? part.text : [])).join('\n');
  const findings = findingsOf(task);
  return findings ? (
    <ReviewForm key={status.timestamp} taskId={id} said={said} findings={findings} />
  ) : (
    <AnswerForm key={status.timestamp} taskId={id} said={said} questions={questionsOf(task)} />
  );
}

function useAnswer(taskId: string, partOf: (form: FormData) => Part) {
  return useMutation({
    mutationFn: (form: FormData) => send({ taskId, parts: [partOf(form)] }),
    onSettled: refreshTasks,
  });
}

function ReviewForm({ taskId, said, findings }: { taskId: string; said: string; findings: Finding[] }) {
  const answer = useAnswer(taskId, (form) => {
    const kept = new Set(form.getAll('finding'));
    const drop = [...findings.flatMap(({ id }) => (kept.has(id) ? [] : id)), ...form.getAll('occurrence')];
    return {
      kind: 'data',
      data: { answers: { decision: form.get('decision'), drop, add: linesOf(textOf(form, 'add')) } },
    };
  });
  const mayDecide = useScope('restore');
  return (
    <Card title="Findings to review">
      <Form className="stack" action={answer}>
        <p className="soft" role="status">
          {said}
        </p>
        {findings.length > 0 && (
          <Table columns={['Redact', 'Value', 'Type', 'Times']}>
            {findings.map(({ id, type, text, count, occurrences = [] }) => (
              <tr key={id}>
                <td>
                  <input
                    type="checkbox"
                    name="finding"
                    value={id}
                    aria-label={`Redact ${text}`}
                    defaultChecked
                    onKeyDown={ignoreEnter}
                  />
                </td>
                <td className="wraps">
                  {text}
                  {occurrences.length > 0 && <Occurrences text={text} occurrences={occurrences} />}
                </td>
                <td>
                  <TypeTag type={type} />
                </td>
                <td>{count}</td>
              </tr>
            ))}
          </Table>
        )}
        <Field label="Also redact" hint="What was missed, one term a line.">
          <textarea name="add" rows={2} />
        </Field>
        <ErrorNote error={answer.error} />
        {mayDecide ? (
          <div className="row">
            <button className="primary" name="decision" value="approve" aria-busy={answer.isPending}>
              Approve
            </button>
            <button name="decision" value="reject">
              Reject the task
            </button>
          </div>
        ) : (
          <p className="note warn">A holder of the restore scope has to decide.</p>
        )}
      </Form>
    </Card>
  );
}

function AnswerForm({ taskId, said, questions }: { taskId: string; said: string; questions: Question[] }) {
  const answer = useAnswer(taskId, (form) =>
    questions.length > 0
      ? { kind: 'data', data: { answers: Object.fromEntries(form) } }
      : { kind: 'text', text: textOf(form, 'text') },
  );
  const fields = questions.length > 0 ? questions : [{ id: 'text', prompt: 'Your answer', type: 'text', options: [] }];
  return (
    <Card title="The task asks">
      <Form className="stack" action={answer}>
        {!questions.some(({ prompt }) => said.startsWith(prompt)) && <p>{said}</p>}
        {fields.map(({ id, prompt, type, options }) => (
          <Field key={id} label={prompt}>
            {type === 'choice' ? (
              <Select name={id} options={asOptions(options)} />
            ) : (
              <input name={id} type={type === 'secret' ? 'password' : 'text'} autoComplete="off" />
            )}
          </Field>
        ))}
        <ErrorNote error={answer.error} />
        <div className="row">
          <button className="primary" aria-busy={answer.isPending}>
            Answer
          </button>
        </div>
      </Form>
    </Card>
  );
}

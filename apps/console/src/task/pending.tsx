import { isPaused } from '@blotter/tasks';
import { useMutation } from '@tanstack/react-query';
import { dataField, send } from '../api/a2a';
import { refreshTasks } from '../api/queries';
import type { Part, Question, Task } from '../api/types';
import { asOptions, Field, Form, Select, textOf } from '../ui/form';
import { Card } from '../ui/page';
import { ErrorNote } from '../ui/states';
import type { Finding } from './occurrences';
import { ReviewForm } from './review-form';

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

function AnswerForm({ taskId, said, questions }: { taskId: string; said: string; questions: Question[] }) {
  const partOf = (form: FormData): Part =>
    questions.length > 0
      ? { kind: 'data', data: { answers: Object.fromEntries(form) } }
      : { kind: 'text', text: textOf(form, 'text') };
  const answer = useMutation({
    mutationFn: (form: FormData) => send({ taskId, parts: [partOf(form)] }),
    onSettled: refreshTasks,
  });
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

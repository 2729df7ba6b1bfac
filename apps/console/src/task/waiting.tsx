import { isFinal, isRunning } from '@blotter/tasks';
import { Link } from 'react-router';
import { useStatistics } from '../api/queries';
import type { Replayed, Statistics, Summary } from '../api/types';
import { count } from '../ui/format';

type Step = Replayed['audit']['steps'][number];

const WORKERS: Record<string, string> = { agent: 'agent-worker', attachments: 'attachment-worker' };

export const describeStep = ({ queue, claimed }: Step) =>
  claimed ? `A worker of the ${queue} queue is on it.` : `It waits for a worker of the ${queue} queue.`;

function whyNotTaken({ queue }: Step, statistics: Statistics | undefined): string {
  if (statistics?.fleet === null) return 'Redis is out of reach. The task is safe, and goes on once Redis is back.';
  if (statistics?.fleet?.find(({ name }) => name === queue)?.workers === 0)
    return `No worker serves that queue: start one with "blotter start ${WORKERS[queue] ?? 'pii-worker'}".`;
  const waiting = statistics?.queues.find(({ name }) => name === queue)?.waiting ?? 0;
  return waiting > 1 ? `Your organization has ${count(waiting, 'task')} waiting there.` : '';
}

/** Why a task has not ended yet, or why it ended badly. `audit` is missing without that scope. */
export function Waiting({ summary, audit }: { summary: Summary; audit?: Replayed['audit'] }) {
  const { id, state, note, needsReview } = summary;
  if (isFinal(state))
    return note && state !== 'completed' && <p className={`note ${state === 'failed' ? 'bad' : 'calm'}`}>{note}</p>;
  if (isRunning(state)) return <Running summary={summary} audit={audit} />;
  return (
    <p className="note warn" role="status">
      {needsReview ? (
        <>
          It waits for a holder of the restore scope to <Link to={`/review?task=${id}`}>review its findings</Link>.
        </>
      ) : (
        'It waits for an answer to its question.'
      )}
    </p>
  );
}

function Running({ summary: { state, note }, audit }: Parameters<typeof Waiting>[0]) {
  const statistics = useStatistics(1).data;
  const reasons = audit?.steps.flatMap((step) => [describeStep(step), !step.claimed && whyNotTaken(step, statistics)]);
  const lost =
    audit?.lostAttempts && `${count(audit.lostAttempts, 'attempt')} ended with a worker that stopped or hung.`;
  const isAnyAtWork = state !== 'submitted' && statistics?.queues.some(({ active }) => active > 0);
  const plain = isAnyAtWork ? 'It is being worked on, or next in line.' : 'It waits for a worker.';
  return (
    <p className="note busy" role="status">
      {[...(reasons?.length ? reasons : [plain]), lost, note && `Latest report: ${note}`].filter(Boolean).join(' ')}
    </p>
  );
}

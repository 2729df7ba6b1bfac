import { LANES } from '@blotter/tasks';
import type { Replay } from './audit-trail';

/** What the log alone says of a task, in the shape of an A2A task. `shown` adds its content. */
export function replayJson({ task, counts, policy = {}, detector }: Replay, shown?: object): object {
  const { id, version, state, stateAt, origin, sender, skill, purged, artifactCount, expiries } = task;
  const steps = LANES.flatMap((lane) => task.steps[lane] ?? []).map(({ queue, claimed }) => ({ queue, claimed }));
  const audit = {
    ...origin,
    sender,
    skill,
    policy,
    detector,
    counts,
    artifactCount,
    steps,
    lostAttempts: expiries,
    purged,
    content: shown !== undefined,
  };
  return { kind: 'task', id, version, status: { state, timestamp: stateAt }, ...shown, audit };
}

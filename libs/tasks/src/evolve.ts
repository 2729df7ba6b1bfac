import { evolveContent } from './evolve-content';
import type { Receipt, RecordedEvent, Stamp } from './events';
import { isFinal, isPaused, isRunning, type Lane, type Queue, type State, type Task } from './task';

/** A task after one more event. Live tasks, read models and replays are all folded by this. */
export function evolve(previous: Task | undefined, event: RecordedEvent): Task {
  const before = previous ?? begin(event);
  // On Node 20, a spread with more after it takes ten times as long as this.
  const task: Task = Object.assign({ ...before }, changes(before, event));
  task.version = event.version;
  task.steps = { run: owe(task, 'run', runQueue(task)), fetch: owe(task, 'fetch', fetchQueue(task)) };
  task.content = evolveContent(before, event);
  return task;
}

/** The state that an event moves its task to, if it is such an event. */
export function stateAfter({ type }: RecordedEvent): State | undefined {
  return type.startsWith('task.') && type !== 'task.purged' ? (type.slice('task.'.length) as State) : undefined;
}

function begin(event: RecordedEvent): Task {
  if (event.type !== 'task.submitted' || !event.data.origin)
    throw new Error(`The stream ${event.stream} has no beginning`);
  return {
    id: event.stream,
    version: 0,
    origin: event.data.origin,
    sender: event.actor,
    createdAt: event.at,
    joinsContext: event.data.joinsContext,
    state: 'submitted',
    stateAt: event.at,
    stateVersion: event.version,
    purged: false,
    turns: [],
    unfetched: [],
    steps: {},
    expiries: 0,
    artifactCount: 0,
    keptArtifacts: 0,
    replied: false,
    answered: false,
    remembers: false,
  };
}

function changes(task: Task, event: RecordedEvent): Partial<Task> {
  const entered = { state: stateAfter(event)!, stateAt: event.at, stateVersion: event.version };
  const without = (lane: Lane) => (lane === 'run' ? { fetch: task.steps.fetch } : { run: task.steps.run });
  const runEnded = () => ({ steps: without('run'), expiries: 0, keptArtifacts: task.artifactCount });
  const rested = () => ({ answered: false, ...entered, ...runEnded() });

  switch (event.type) {
    case 'task.submitted':
      return { replied: false, ...entered, ...receive(task, event) };
    case 'message.received':
      return receive(task, event);
    case 'task.working':
      // A question that was settled some other way takes no answer either.
      return { answered: isPaused(task.state), ...entered };
    case 'task.completed':
      return { turns: [], remembers: false, replied: event.data.replied ?? false, ...rested() };
    case 'task.input-required':
    case 'task.auth-required':
    case 'task.failed':
    case 'task.canceled':
    case 'task.rejected':
      return rested();
    case 'message.consumed':
      return { turns: task.turns.slice(1), remembers: false, ...runEnded() };
    case 'attempt.claimed': {
      const { lane } = event.data;
      return { steps: { ...task.steps, [lane]: { ...task.steps[lane], ticket: event.version, claimed: true } } };
    }
    case 'attempt.expired':
    case 'attempt.released':
      return {
        steps: without(event.data.lane),
        expiries: task.expiries + (event.type === 'attempt.expired' ? 1 : 0),
        artifactCount: event.data.lane === 'run' ? task.keptArtifacts : task.artifactCount,
      };
    case 'files.fetched':
      return { steps: without('fetch'), expiries: 0, unfetched: task.unfetched.slice(1) };
    case 'artifact.added':
      return { artifactCount: Math.max(task.artifactCount, event.data.number) };
    case 'memory.saved':
      return { remembers: true };
    case 'cleanup.finished':
      return { remembers: false };
    case 'task.purged':
      return { purged: true, remembers: false };
    case 'progress.reported':
    case 'files.received':
    case 'tokens.saved':
    case 'notes.saved':
    case 'content.restored':
    case 'webhook.added':
    case 'webhook.removed':
    case 'content.read':
    case 'file.downloaded':
      return {};
  }
}

function receive(task: Task, { data, version, actor }: Stamp & { data: Receipt }): Partial<Task> {
  const turns = [...task.turns];
  const [asked] = turns;
  if (data.answer && asked) {
    // The choice of a skill is not an answer for the skill to read.
    turns[0] = asked.route
      ? { ...asked, answers: [...asked.answers, version] }
      : { ...asked, route: data.answer.route, routedBy: version };
  }
  if (data.turn)
    turns.push({ message: version, sender: actor, route: data.turn.route, routedBy: version, answers: [] });
  return {
    turns,
    skill: (data.turn?.route ?? data.answer?.route)?.skill ?? task.skill,
    unfetched: data.files ? [...task.unfetched, version] : task.unfetched,
  };
}

function runQueue({ state, turns: [turn], unfetched, remembers }: Task): Queue | undefined {
  // A canceled agent that saved something may have work elsewhere to call off.
  if (state === 'canceled' && remembers && turn?.route?.queue === 'agent') return 'agent';
  if (!isRunning(state) || !turn) return undefined;
  const awaitsFiles = unfetched.some((version) => version === turn.message || turn.answers.includes(version));
  return awaitsFiles ? undefined : turn.route?.queue;
}

function fetchQueue({ state, unfetched }: Task): Queue | undefined {
  return unfetched.length > 0 && !isFinal(state) ? 'attachments' : undefined;
}

function owe(task: Task, lane: Lane, queue: Queue | undefined) {
  return queue && (task.steps[lane] ?? { queue, ticket: task.version, claimed: false });
}

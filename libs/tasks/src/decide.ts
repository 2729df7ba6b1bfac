import { roleOf } from './pieces';
import { BlotterError } from '@blotter/errors';
import type { Policy } from '@blotter/policy';
import type { Command, Ending } from './commands';
import type { Message, Webhook } from './content';
import type { Receipt, Received, StatusEvent, StatusFacts, TaskEvent } from './events';
import { outputEvents } from './outputs';
import { expiryOf, isFinal, isLive, isPaused, type Lane, type LiveTask, type State, type Task } from './task';

export const MAX_ATTEMPTS = 5;
// The keys of a policy that may be logged in clear. The others hold terms and names.
const RULES = [
  'preset',
  'action',
  'entities',
  'threshold',
  'consistency',
  'review',
  'unreadable',
  'pictures',
  'rasterize',
];

type Of<Type extends Command['type']> = Command & { type: Type };

/** The step was canceled, finished or given to another worker, so this attempt may append nothing. */
export class StaleAttempt extends Error {
  override readonly name = 'StaleAttempt';
}

export const taskNotFound = (): BlotterError =>
  new BlotterError('task-not-found', 'Task not found. Check the id; a finished task is purged once its TTL is over.');

export const alreadyAnswered = (): BlotterError =>
  new BlotterError(
    'unsupported-operation',
    "The task's question already has its answer, so this message was not taken. Get the task to see what became of it.",
  );

/** The one rule for every change: the events that a command adds to a task, none, or a refusal. */
export function decide(task: Task | undefined, command: Command): TaskEvent[] {
  if (command.type === 'submit') return submit(command);
  if ('ticket' in command) return work(task, command);
  // These need no content, so that what cannot be read is still ended and erased.
  if (command.type === 'time-out') return timeOut(task, command.pausedBefore);
  if (command.type === 'cancel-paused-revoked')
    return task && isPaused(task.state) && task.stateVersion === command.stateVersion ? [revoked(task)] : [];
  if (command.type === 'erase') return erase(task);
  if (command.type === 'purge-expired') return purgeIfExpired(task, command.now);
  if (!task || !isLive(task)) throw taskNotFound();

  switch (command.type) {
    case 'follow-up':
      return [...addWebhook(task, command.webhook), ...followUp(task, command)];
    case 'cancel':
      if (task.state === 'canceled') return [];
      if (isFinal(task.state))
        throw new BlotterError('not-cancelable', `The task is ${task.state} and cannot be canceled.`);
      return [status('canceled')];
    case 'resume':
      return task.state === 'auth-required' && task.stateVersion === command.stateVersion ? [status('working')] : [];
    case 'add-webhook':
      return addWebhook(task, command.webhook);
    case 'remove-webhook':
      return removeWebhook(task, command.id);
    case 'record-read':
      return [{ type: 'content.read', data: {} }];
    case 'record-restore':
      return [{ type: 'content.restored', data: { into: command.into, tokens: command.tokens } }];
    case 'record-download':
      return [{ type: 'file.downloaded', data: { blobId: command.blobId, file: roleOf(task, command.blobId) } }];
  }
}

function submit(command: Of<'submit'>): TaskEvent[] {
  const { origin, contextId, joinsContext, title, route, question, webhook } = command;
  const facts = { origin, joinsContext: joinsContext || undefined, turn: { route } };
  const events = receive('task.submitted', command, facts, { contextId, title });
  if (webhook) events.push({ type: 'webhook.added', data: {}, content: webhook });
  if (!route) events.push(status('input-required', question));
  return events;
}

function timeOut(task: Task | undefined, pausedBefore: string): TaskEvent[] {
  if (!task || !isPaused(task.state) || task.stateAt > pausedBefore) return [];
  return [status('canceled', notice(task, 'Canceled: no answer came in time.'), { reason: 'pause-timeout' })];
}

function revoked(task: Task): TaskEvent {
  const cause = notice(task, "Canceled: the sender's access was revoked, or its organization's was switched off.");
  return status('canceled', cause, { reason: 'sender-revoked' });
}

function erase(task: Task | undefined): TaskEvent[] {
  if (!task || task.purged) throw taskNotFound();
  const cancel = isFinal(task.state) ? [] : [status('canceled', undefined, { reason: 'erased' })];
  return [...cancel, { type: 'task.purged', data: { reason: 'erased' } }];
}

function purgeIfExpired(task: Task | undefined, now: string): TaskEvent[] {
  if (!task || task.purged) throw taskNotFound();
  const expiry = expiryOf(task);
  return expiry && expiry <= now ? [{ type: 'task.purged', data: { reason: 'expired' } }] : [];
}

function followUp(task: LiveTask, command: Of<'follow-up'>): TaskEvent[] {
  const { route, chosen, question, reopen } = command;
  if (task.answered) throw alreadyAnswered();
  if (isPaused(task.state)) {
    const facts = { answer: { route: chosen, review: task.content.status?.reviewersOnly }, turn: route && { route } };
    const next = task.turns[0]?.route || chosen ? status('working') : status('input-required', question);
    return [...receive('message.received', command, facts), next];
  }
  if (isFinal(task.state) && !(reopen && task.state === 'completed')) {
    throw new BlotterError(
      'unsupported-operation',
      `The task is ${task.state} and takes no more messages. Start a new task in its context, citing it in referenceTaskIds.`,
    );
  }
  return receive(isFinal(task.state) ? 'task.submitted' : 'message.received', command, { turn: { route } });
}

/** Inline files get a payload of their own, which nobody reads again once they are in the file store. */
function receive(
  type: 'task.submitted' | 'message.received',
  { message, policy, shared }: Of<'submit' | 'follow-up'>,
  facts: Receipt,
  labels?: Pick<Received, 'contextId' | 'title'>,
): TaskEvent[] {
  const files = message.parts.filter((part) => part.kind === 'file');
  const data = { files: files.length || undefined, policy: policy && rulesOf(policy), ...facts };
  const content = { message, policy: shared ? undefined : policy, shared, ...labels };
  if (files.every(({ bytes }) => bytes === undefined)) return [{ type, data, content }];
  const parts = message.parts.map((part) => (part.kind === 'file' ? { kind: part.kind } : part));
  return [
    { type, data, content: { ...content, message: { ...message, parts } } },
    { type: 'files.received', data: {}, content: { files } },
  ];
}

const rulesOf = (policy: Policy): Policy =>
  Object.fromEntries(Object.entries(policy).filter(([key]) => RULES.includes(key)));

function work(task: Task | undefined, command: Extract<Command, { ticket: number }>): TaskEvent[] {
  const lane: Lane = 'lane' in command ? command.lane : command.type === 'store-files' ? 'fetch' : 'run';
  const step = task?.steps[lane];
  if (!task || step?.ticket !== command.ticket) throw new StaleAttempt();
  const start = task.state === 'submitted' ? [status('working')] : [];

  switch (command.type) {
    case 'claim':
      if (step.claimed) throw new StaleAttempt();
      return [{ type: 'attempt.claimed', data: { lane } }, ...start];
    case 'release':
      return step.claimed ? [{ type: 'attempt.released', data: { lane } }] : [];
    case 'expire': {
      if (!step.claimed) return [];
      const expired: TaskEvent = { type: 'attempt.expired', data: { lane } };
      if (task.expiries + 1 < MAX_ATTEMPTS) return [expired];
      if (isFinal(task.state)) return [expired, { type: 'cleanup.finished', data: {} }];
      const cause = notice(
        task,
        `The task was given up: its worker stopped or hung ${MAX_ATTEMPTS} times while on it.`,
      );
      return [expired, status('failed', cause, { reason: 'attempts-exhausted' })];
    }
    case 'store-files': {
      const { files } = command;
      const data = { message: task.unfetched[0]!, refused: files.filter(({ problem }) => problem).length };
      return [{ type: 'files.fetched', data, content: { files } }];
    }
    case 'cancel-revoked':
      return [revoked(task)];
    case 'finish-cleanup':
      return [{ type: 'cleanup.finished', data: {} }];
    case 'report':
      if (isFinal(task.state)) throw new StaleAttempt();
      return [
        ...start,
        ...outputEvents(command.outputs, step.queue === 'text'),
        ...(command.ending ? [end(task, command.ending)] : []),
      ];
  }
}

function end(task: Task, { state, message, replied }: Ending): TaskEvent {
  if (state !== 'completed') return status(state, message);
  const consumed = task.turns[0]!.message;
  // A follow-up that came in the meantime was acknowledged, so the task is not done yet.
  if (task.turns.length > 1) return { type: 'message.consumed', data: { consumed }, content: message && { message } };
  // A bare message cannot carry artifacts, so a task that has some stays a task.
  return status('completed', message, { consumed, replied: (replied && task.artifactCount === 0) || undefined });
}

function addWebhook(task: LiveTask, webhook: Webhook | undefined): TaskEvent[] {
  return webhook ? [...removeWebhook(task, webhook.id), { type: 'webhook.added', data: {}, content: webhook }] : [];
}

function removeWebhook(task: LiveTask, id: string): TaskEvent[] {
  const webhook = task.content.webhooks.find((candidate) => candidate.id === id);
  return webhook ? [{ type: 'webhook.removed', data: { number: webhook.number } }] : [];
}

function status(state: Exclude<State, 'submitted'>, message?: Message, data: StatusFacts = {}): StatusEvent {
  return { type: `task.${state}`, data, content: message && { message } };
}

function notice(task: Task, text: string): Message {
  return { messageId: `${task.id}-${task.version}`, role: 'agent', parts: [{ kind: 'text', text }] };
}

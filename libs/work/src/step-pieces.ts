import { bytesOf, entryAt, piecesOf, type Entry, type LiveTask, type Piece, type Queue } from '@blotter/tasks';

// The built-in skills read only so much of a thread again, so that a message costs the same however long that is.
const HISTORY_BYTES: Partial<Record<Queue, number>> = { text: 40_000, 'long-text': 4_000_000, files: 4_000_000 };

/** The pieces of a task that its step on a queue works with. */
export function piecesOfStep(task: LiveTask, queue: Queue): Piece[] {
  const { content, turns, unfetched, state } = task;
  const entry = (version: number) => entryAt(content, version);
  if (queue === 'attachments') return [entry(unfetched[0]!).files ?? entry(unfetched[0]!)];
  const memory = content.memory ? [content.memory] : [];
  if (state === 'canceled') return memory;
  const { message, answers, routedBy } = turns[0]!;
  const entries = [...[message, routedBy, ...answers].map(entry), ...earlierEntries(task)];
  return [...memory, ...entries.flatMap(piecesOf), ...earlierTokens(task)];
}

/** The messages before the one whose turn it is, less those with other principals' raw values. */
export function earlierEntries(task: LiveTask): Entry[] {
  const { message, route } = task.turns[0]!;
  const earlier = task.content.history.filter(
    (entry) => entry.version < message && !entry.hidden && isOwn(task, entry),
  );
  let room = HISTORY_BYTES[route!.queue] ?? Infinity;
  const fits = (entry: Entry) => {
    const bytes = bytesOf(piecesOf(entry));
    return bytes <= room && (room -= bytes) >= 0;
  };
  return earlier.reverse().filter(fits).reverse();
}

/** Only agents get a task's earlier tokens, and none if others have written to it. */
export const earlierTokens = (task: LiveTask): Piece[] =>
  task.turns[0]!.route!.queue === 'agent' && task.content.history.every((entry) => isOwn(task, entry))
    ? task.content.tokens
    : [];

const isOwn = ({ turns }: LiveTask, { owner }: Entry): boolean => owner === undefined || owner === turns[0]!.sender;

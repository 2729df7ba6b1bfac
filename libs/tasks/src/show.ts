import type { Artifact, Content, Entry, FilePart, Message, Part, Piece, Raw } from './content';
import type { RecordedEvent } from './events';
import { stateAfter } from './evolve';
import { artifactOf, messageAt, payloadOf, piecesOf } from './pieces';
import { expiryOf, type LiveTask, type Origin, type State } from './task';

/** Whoever a task is shown to. Nothing leaves for a caller or a webhook but through this file. */
export interface Audience {
  /** Asked once for each raw value that would be shown. */
  seesRawOf(owner: string): boolean;
  linkTo(taskId: string, file: FilePart): string;
}

export interface TaskRef {
  taskId: string;
  contextId: string;
}

export interface Status {
  state: State;
  at: string;
  message?: Message;
}

export interface ShownTask extends TaskRef {
  status: Status;
  origin: Origin;
  sender: string;
  createdAt: string;
  expiresAt?: string;
  skill?: string;
  title?: string;
  history?: Message[];
  artifacts?: Artifact[];
}

export type Update = TaskRef & { version: number } & (
    { kind: 'status'; status: Status } | { kind: 'artifact'; artifact: Artifact; append: boolean; lastChunk: boolean }
  );

export interface Extent {
  /** The latest so many messages. */
  historyLength: number;
  artifacts: boolean;
}

const WITHHELD: Part[] = [
  { kind: 'text', text: 'Withheld: shown only to its sender and to holders of the restore scope.' },
];

export const withoutQuery = (url: string): string => url.replace(/[?#].*/s, '');

/** The pieces that `showTask` reads. */
export function piecesToShow({ content }: LiveTask, audience: Audience, { historyLength, artifacts }: Extent): Piece[] {
  return [
    ...(content.status ? [content.status] : []),
    ...visibleHistory(content, audience, historyLength).flatMap(piecesOf),
    ...(artifacts ? content.artifacts.flat() : []),
  ];
}

export function showTask(task: LiveTask, audience: Audience, { historyLength, artifacts }: Extent): ShownTask {
  const { id, content } = task;
  return {
    taskId: id,
    contextId: content.contextId,
    status: {
      state: task.state,
      at: task.stateAt,
      message: content.status && show(id, payloadOf(content, content.status).message!, audience),
    },
    origin: task.origin,
    sender: task.sender,
    createdAt: task.createdAt,
    expiresAt: expiryOf(task),
    skill: task.skill,
    title: content.title !== undefined && audience.seesRawOf(task.sender) ? content.title : undefined,
    history:
      historyLength > 0
        ? visibleHistory(content, audience, historyLength).map((entry) => show(id, messageAt(content, entry), audience))
        : undefined,
    artifacts: artifacts
      ? content.artifacts.map((chunks) => show(id, artifactOf(content, chunks), audience))
      : undefined,
  };
}

/** What an event tells a subscriber, if anything. */
export function showUpdate(
  { taskId, contextId }: TaskRef,
  event: RecordedEvent,
  audience: Audience,
): Update | undefined {
  const place = { taskId, contextId, version: event.version };
  if (event.type === 'artifact.added') {
    const artifact = show(taskId, event.content!.artifact, audience);
    return { ...place, kind: 'artifact', artifact, append: event.data.append ?? false, lastChunk: !event.data.open };
  }
  const state = event.type === 'progress.reported' ? 'working' : stateAfter(event);
  if (!state) return undefined;
  // The message that comes with `task.submitted` is the caller's own.
  const message =
    state !== 'submitted' && event.content && 'message' in event.content ? event.content.message : undefined;
  return {
    ...place,
    kind: 'status',
    status: { state, at: event.at, message: message && show(taskId, message, audience) },
  };
}

export const tellsSubscribers = (event: RecordedEvent): boolean =>
  event.type === 'artifact.added' || event.type === 'progress.reported' || stateAfter(event) !== undefined;

/** Whether `showUpdate` reads the event's payload. */
export const showsPayload = (event: RecordedEvent): boolean =>
  tellsSubscribers(event) && event.type !== 'task.submitted';

function visibleHistory({ history }: Content, audience: Audience, length: number): Entry[] {
  const visible: Entry[] = [];
  for (let index = history.length - 1; index >= 0 && visible.length < length; index--) {
    const entry = history[index]!;
    if (!entry.hidden && (entry.role === 'agent' || audience.seesRawOf(entry.owner!))) visible.push(entry);
  }
  return visible.reverse();
}

function show<Item extends { parts: Part[]; raw?: Raw }>(taskId: string, item: Item, audience: Audience): Item {
  const { raw } = item;
  const visible =
    raw && !audience.seesRawOf(raw.owner)
      ? {
          ...item,
          parts: raw.publicParts ?? WITHHELD,
          name: undefined,
          description: undefined,
          metadata: undefined,
          questions: undefined,
        }
      : item;
  const fromCaller = 'role' in item && item.role === 'user';
  const parts = visible.parts.map((part): Part => {
    if (part.kind !== 'file') return part;
    if (part.url !== undefined) return fromCaller ? { ...part, url: withoutQuery(part.url) } : part;
    return part.blobId ? { ...part, url: audience.linkTo(taskId, part) } : part;
  });
  return Object.assign({}, visible, { parts, raw: undefined });
}

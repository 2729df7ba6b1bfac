import type { Policy } from '@blotter/policy';
import type { Artifact, FilePart, Message, Notes, PolicyChoice, Tokens, Webhook } from './content';
import type { Lane, Origin, Route, State } from './task';

/** `data` is stored in clear and for good: ids of ours, states and counts. `content` is sealed, and gone after a purge. */
interface Event<Type extends string, Data, Content = never> {
  type: Type;
  data: Data;
  content?: Content;
}

/** What a message means for its task. It answers a question, makes a turn of its own, or both. */
export interface Receipt {
  /** Only in a task's first event. */
  origin?: Origin;
  /** Likewise: whether the caller named the context, which may then have earlier tasks. */
  joinsContext?: boolean;
  /** `review` marks a reviewer's answer, whose actor is the one who decided. */
  answer?: { route?: Route; review?: boolean };
  turn?: { route?: Route };
  files?: number;
  /** Of the policy in force, the keys that hold nothing which a person typed. */
  policy?: Policy;
}

export interface Received extends PolicyChoice {
  message: Message;
  contextId?: string;
  title?: string;
}

export interface StatusFacts {
  /** The last message that a completion consumed. */
  consumed?: number;
  replied?: boolean;
  reason?: 'pause-timeout' | 'erased' | 'attempts-exhausted' | 'sender-revoked';
}

export interface ArtifactFacts {
  number: number;
  append?: boolean;
  /** More chunks follow. */
  open?: boolean;
  counts?: Record<string, number>;
  detector?: string;
}

export interface ArtifactContent extends Tokens {
  artifact: Artifact;
  notes?: Notes;
}

export type StatusEvent = Event<`task.${Exclude<State, 'submitted'>}`, StatusFacts, { message: Message }>;

export type TaskEvent =
  | Event<'task.submitted' | 'message.received', Receipt, Received>
  | StatusEvent
  | Event<'progress.reported', object, { message: Message }>
  | Event<'message.consumed', { consumed: number }, { message: Message }>
  | Event<'attempt.claimed' | 'attempt.expired' | 'attempt.released', { lane: Lane }>
  | Event<'files.received', object, { files: FilePart[] }>
  | Event<'files.fetched', { message: number; refused: number }, { files: FilePart[] }>
  | Event<'artifact.added', ArtifactFacts, ArtifactContent>
  | Event<'tokens.saved', object, Tokens>
  | Event<'notes.saved', object, { notes: Notes }>
  | Event<'memory.saved', object, { memory: unknown }>
  | Event<'webhook.added', object, Webhook>
  | Event<'webhook.removed', { number: number }>
  | Event<'content.read' | 'file.downloaded', { blobId?: string; file?: 'original' | 'result' }>
  | Event<'content.restored', { into: string; tokens: number }>
  | Event<'cleanup.finished', object>
  | Event<'task.purged', { reason: 'expired' | 'erased' }>;

/** A principal's id, or the name of the app that acted on its own. */
export type Actor = string;

export interface Stamp {
  stream: string;
  version: number;
  at: string;
  actor: Actor;
}

/** `bytes` is the size of its payload. */
export type RecordedEvent = TaskEvent & Stamp & { bytes?: number };

import type { FilePart, Message, Notes, PolicyChoice, Webhook } from './content';
import type { ArtifactContent, ArtifactFacts } from './events';
import type { Lane, Origin, PausedState, Route } from './task';

/** What is to be done with a message, as the choice of skill worked it out. */
export interface Plan extends PolicyChoice {
  /** For the message itself. Missing when no skill is chosen, and for a mere answer. */
  route?: Route;
  /** For the earlier message that waits for a skill. */
  chosen?: Route;
  /** Asks which skill, should none be chosen. */
  question?: Message;
}

interface Send extends Plan {
  message: Message;
  webhook?: Webhook;
}

export type Output =
  | { kind: 'progress'; message: Message }
  | ({ kind: 'artifact'; facts: ArtifactFacts } & ArtifactContent)
  | { kind: 'notes'; notes: Notes }
  | { kind: 'memory'; memory: unknown };

export interface Ending {
  state: 'completed' | 'failed' | 'rejected' | PausedState;
  message?: Message;
  replied?: boolean;
}

export type Command =
  | ({ type: 'submit'; origin: Origin; contextId: string; joinsContext?: boolean; title?: string } & Send)
  | ({ type: 'follow-up'; reopen: boolean } & Send)
  | { type: 'cancel' }
  /** Goes on without an answer, if the task is still in that `auth-required`. */
  | { type: 'resume'; stateVersion: number }
  | { type: 'cancel-paused-revoked'; stateVersion: number }
  | { type: 'time-out'; pausedBefore: string }
  | { type: 'claim' | 'expire' | 'release'; lane: Lane; ticket: number }
  | { type: 'store-files'; ticket: number; files: FilePart[] }
  | { type: 'report'; ticket: number; outputs: Output[]; ending?: Ending }
  | { type: 'add-webhook'; webhook: Webhook }
  | { type: 'remove-webhook'; id: string }
  | { type: 'record-read' }
  | { type: 'record-restore'; into: string; tokens: number }
  | { type: 'finish-cleanup' | 'cancel-revoked'; ticket: number }
  | { type: 'record-download'; blobId: string }
  | { type: 'purge-expired'; now: string }
  | { type: 'erase' };

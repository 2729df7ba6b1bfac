import type { WireTask } from './downstream';

type Status = WireTask['status'];

// How long a pause with nothing to tell it by may be the one that was answered.
const DOUBT_MS = 3000;

/** An agent goes on showing the pause that was answered until it reports something else, however long that takes. */
export function isAnsweredPause(answered: Status, latest: Status, sinceAnswerMs: number): boolean {
  if (latest.state !== answered.state) return false;
  if (latest.message && latest.message.messageId !== answered.message?.messageId) return false;
  if (latest.timestamp !== answered.timestamp) return false;
  // The official Python server moves the question into the history as soon as it has an answer.
  const hasLostMessage = answered.message !== undefined && !latest.message;
  return hasLostMessage || latest.timestamp !== undefined || sinceAnswerMs < DOUBT_MS;
}

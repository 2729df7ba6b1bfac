import type { Content } from './content';

const RUNNING = ['submitted', 'working'] as const;
const PAUSED = ['input-required', 'auth-required'] as const;
const FINAL = ['completed', 'failed', 'canceled', 'rejected'] as const;
export const STATES = [...RUNNING, ...PAUSED, ...FINAL] as const;
export type State = (typeof STATES)[number];
export type PausedState = (typeof PAUSED)[number];

const among = (states: readonly State[]) => (state: State) => states.includes(state);
export const isRunning = among(RUNNING);
export const isPaused = among(PAUSED);
export const isFinal = among(FINAL);

export const QUEUES = ['text', 'long-text', 'files', 'agent', 'attachments', 'webhooks'] as const;
export type Queue = (typeof QUEUES)[number];

/** Files are fetched beside the skill's work, not behind it, because their URLs expire. */
export const LANES = ['run', 'fetch'] as const;
export type Lane = (typeof LANES)[number];
export const laneOf = (queue: Queue): Lane => (queue === 'attachments' ? 'fetch' : 'run');

/** Work that a task is owed. */
export interface Step {
  queue: Queue;
  /** The version at which the step was last owed or claimed. Only a command with this ticket may report on it. */
  ticket: number;
  claimed: boolean;
}

export interface Route {
  skill: string;
  queue: Queue;
}

/** A message that is not yet worked off, with the answers to questions about it. Both are known by their versions. */
export interface Turn {
  message: number;
  sender: string;
  /** Missing until a skill is chosen. */
  route?: Route;
  /** The message that chose the skill, whose policy applies. */
  routedBy: number;
  answers: number[];
}

export interface Origin {
  organizationId: string;
  workspaceId: string;
  environmentId: string;
  /** 0 keeps the task for good. */
  ttlHours: number;
}

/** The fold of a task's events. All but `content` follows from the log alone, so it outlives a purge. */
export interface Task {
  id: string;
  version: number;
  origin: Origin;
  sender: string;
  createdAt: string;
  /** Whether its context may have earlier tasks. */
  joinsContext?: boolean;
  state: State;
  stateAt: string;
  stateVersion: number;
  purged: boolean;
  /** The skill that a follow-up inherits. */
  skill?: string;
  turns: Turn[];
  /** The messages whose files are still to be fetched. */
  unfetched: number[];
  steps: Partial<Record<Lane, Step>>;
  /** How many claims ran out since a step last ended well. */
  expiries: number;
  artifactCount: number;
  /** The artifacts of attempts that ended well. Those past this count go if their attempt is lost. */
  keptArtifacts: number;
  /** Whether the skill answered with a bare message. */
  replied: boolean;
  /** Whether a question has had its answer, and the task has not rested since. */
  answered: boolean;
  /** Whether the skill has saved something for the current message. */
  remembers: boolean;
  content?: Content;
}

export type LiveTask = Task & { content: Content };

export const isLive = (task: Task): task is LiveTask => task.content !== undefined;

export function expiryOf({ state, stateAt, origin, purged }: Task): string | undefined {
  return isFinal(state) && origin.ttlHours > 0 && !purged ? hoursAfter(stateAt, origin.ttlHours) : undefined;
}

export const hoursAfter = (time: string, hours: number): string =>
  new Date(Date.parse(time) + hours * 3_600_000).toISOString();

export const artifactId = (number: number): string => `artifact-${number}`;

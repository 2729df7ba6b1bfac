// The JSON of the gateway's APIs, as far as the console reads it.
import type { Policy } from '@blotter/policy';
import type { State } from '@blotter/tasks';

export type Scope = 'a2a' | 'restore' | 'audit' | 'admin';

export interface Named {
  id: string;
  name: string;
}

export interface Session {
  user: { id: string; email: string; scopes: Scope[] };
  organization: Named & { apiEnabled: boolean };
  csrfToken: string;
}

export interface Archivable extends Named {
  archived?: boolean;
}

export interface Workspace extends Archivable {
  environments: Archivable[];
}

export interface Environment extends Named {
  workspaceId: string;
  revision: number;
  defaultSkill: string | null;
  policy: Policy | null;
  locked: boolean;
  ttlHours: number | null;
  delegate: Service | null;
  llm: Service | null;
}

export interface Service {
  url: string;
  hasToken: boolean;
}

export interface Summary {
  id: string;
  contextId: string;
  workspaceId: string;
  environmentId: string;
  sender: string;
  state: State;
  needsReview: boolean;
  skill?: string;
  title?: string;
  note?: string;
  createdAt: string;
  changedAt: string;
  expiresAt?: string;
}

export interface SummaryPage {
  tasks: Summary[];
  nextCursor?: string;
}

export interface FileRef {
  name?: string;
  uri?: string;
  bytes?: string;
}

export type Part =
  { kind: 'text'; text: string } | { kind: 'data'; data: Record<string, unknown> } | { kind: 'file'; file: FileRef };

export interface Message {
  role: 'user' | 'agent';
  parts: Part[];
}

export interface Artifact {
  artifactId: string;
  name?: string;
  parts: Part[];
}

/** In the shape of A2A 0.3. */
export interface Task {
  id: string;
  status: { state: State; timestamp: string; message?: Message };
  history?: Message[];
  artifacts?: Artifact[];
  metadata?: { gradial?: { title?: string } };
}

export interface Question {
  id: string;
  prompt: string;
  type: 'text' | 'choice' | 'secret';
  options: string[];
}

export interface Entity {
  type: string;
  utf16Start: number;
  utf16End: number;
  score: number;
  text?: string;
  replacement?: string;
  path?: string;
  place?: Record<string, string | number>;
}

export interface TaskEvent {
  version: number;
  type: string;
  at: string;
  actor: string;
  hash: string;
  data: Record<string, unknown>;
}

export interface Trail {
  events: TaskEvent[];
  chain: { valid: boolean; fault?: string; checkpointed: boolean };
}

export interface Replayed extends Task {
  version: number;
  audit: {
    purged: boolean;
    content: boolean;
    skill?: string;
    sender: string;
    artifactCount: number;
    counts?: Record<string, number>;
    policy?: Policy;
    detector?: string;
    steps: { queue: string; claimed: boolean }[];
    lostAttempts: number;
  };
}

export interface QueueLoad {
  name: string;
  waiting: number;
  active: number;
}

export interface Interval {
  at: string;
  completed: number;
  failed: number;
  stopped: number;
}

export interface Statistics {
  states: Record<State, number>;
  queues: QueueLoad[];
  intervalSeconds: number;
  throughput: Interval[];
  fleet?: (QueueLoad & { ageSeconds: number; workers: number | null })[] | null;
}

import type { Policy } from '@blotter/policy';

export type Metadata = Record<string, unknown>;

interface PartBase {
  name?: string;
  mediaType?: string;
  metadata?: Metadata;
}

export interface TextPart extends PartBase {
  kind: 'text';
  text: string;
}

export interface DataPart extends PartBase {
  kind: 'data';
  data: unknown;
}

/** A file arrives by `url` or as base64 `bytes`. Once it is looked at, it has either a `blobId` or a `problem`. */
export interface FilePart extends PartBase {
  kind: 'file';
  url?: string;
  bytes?: string;
  blobId?: string;
  size?: number;
  problem?: string;
}

export type Part = TextPart | DataPart | FilePart;

/** Marks parts that hold raw values. All but the owner and holders of `restore` get `publicParts` instead. */
export interface Raw {
  owner: string;
  publicParts?: Part[];
}

export interface Question {
  id: string;
  prompt: string;
  type: 'text' | 'choice' | 'secret';
  options?: string[];
}

export interface Message {
  messageId: string;
  role: 'user' | 'agent';
  parts: Part[];
  metadata?: Metadata;
  referenceTaskIds?: string[];
  extensions?: string[];
  questions?: Question[];
  /** Only a holder of `restore` may answer. */
  reviewersOnly?: boolean;
  raw?: Raw;
}

export interface Artifact {
  artifactId: string;
  name?: string;
  description?: string;
  parts: Part[];
  metadata?: Metadata;
  createdAt: string;
  reviewed?: boolean;
  raw?: Raw;
}

export interface Webhook {
  id: string;
  url: string;
  token?: string;
  authentication?: { schemes: string[]; credentials?: string };
  /** The wire format that its receiver expects, which the domain does not read. */
  format: string;
}

/** A policy that builds on an environment's large one, which is stored once for all tasks. */
export interface SharedPolicy {
  id: string;
  /** What the request merged over it. */
  own?: Policy;
}

/** The policy of a message. With `shared`, that alone is stored. */
export interface PolicyChoice {
  policy?: Policy;
  shared?: SharedPolicy;
}

/** Tokens with their values: in the task, or in a file of it where they are many. */
export interface Tokens {
  tokens?: Record<string, string>;
  tokenFile?: FilePart;
}

/** What a skill keeps for the sender's later messages in the context, by name. */
export type Notes = Record<string, unknown>;

/** The sealed part of an event, which has some of these. */
export interface Payload extends PolicyChoice, Tokens {
  message?: Message;
  files?: FilePart[];
  artifact?: Artifact;
  memory?: unknown;
  notes?: Notes;
}

/** Refers to a payload, by the version of its event. */
export interface Piece {
  version: number;
  bytes: number;
  /** The stored files that it names. */
  blobIds?: string[];
}

/** A message in a task's history. */
export interface Entry extends Piece {
  role: Message['role'];
  /** Whose raw values it holds. */
  owner?: string;
  hasPolicy?: boolean;
  /** An answer to a `secret` question, which no reader is shown. */
  hidden?: boolean;
  /** Its file parts as they now stand. */
  files?: Piece;
}

/**
 * All of a task that a purge erases. Whatever can be large is only referred to, so that a task is cheap to load and to
 * store however much it holds, and a reader fetches just the pieces that it needs.
 */
export interface Content {
  contextId: string;
  title?: string;
  /** Of all the payloads so far. */
  bytes: number;
  history: Entry[];
  status?: Piece & { reviewersOnly?: boolean; asksSecret?: boolean };
  /** The chunks of each. */
  artifacts: Piece[][];
  tokens: Piece[];
  /** What the skill asked to keep until it is done with the current message. */
  memory?: Piece;
  /** The latest ones. */
  notes: (Piece & { sender: string; turn: number; names: string[] })[];
  webhooks: (Webhook & { number: number; owner: string })[];
  /** Those that are at hand, by version. */
  payloads: Record<number, Payload>;
}

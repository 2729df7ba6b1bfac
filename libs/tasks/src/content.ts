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

/** A message in a task's history, known by the version of the event that brought it. */
export interface Entry {
  version: number;
  message: Message;
  policy?: Policy;
  /** An answer to a `secret` question, which no reader is shown. */
  hidden?: boolean;
}

/** All of a task that a purge erases. */
export interface Content {
  contextId: string;
  title?: string;
  /** Of all the payloads so far. */
  bytes: number;
  history: Entry[];
  statusMessage?: Message;
  artifacts: Artifact[];
  /** Each token in the artifacts, with its value. */
  tokens: Record<string, string>;
  tokenFiles: FilePart[];
  /** What the skill asked to keep until it is done with the current message. */
  memory?: unknown;
  webhooks: (Webhook & { number: number; owner: string })[];
}

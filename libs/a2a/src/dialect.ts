import type { Message, Metadata, ShownTask, State, TaskRef, Update, Webhook } from '@blotter/tasks';

export type Operation =
  | 'send'
  | 'stream'
  | 'get'
  | 'list'
  | 'handoffList'
  | 'cancel'
  | 'subscribe'
  | 'setWebhook'
  | 'getWebhook'
  | 'listWebhooks'
  | 'deleteWebhook'
  | 'extendedCard';

/** The key of Blotter's own metadata, which each endpoint has its way. */
export type MetadataKey = 'blotter' | 'gradial';

export interface SendRequest {
  message: Message;
  taskId?: string;
  contextId?: string;
  metadata?: Metadata;
  /** Missing when the caller does not say. */
  wait?: boolean;
  historyLength?: number;
  webhook?: Webhook;
}

export interface ListRequest {
  workspaceId?: string;
  contextId?: string;
  state?: State;
  changedSince?: Date;
  changedBefore?: Date;
  pageSize: number;
  cursor?: string;
  historyLength: number;
  artifacts: boolean;
}

/** What a send or a stream gives the caller. */
export type Item = { kind: 'task'; task: ShownTask } | { kind: 'message'; message: Message; task: TaskRef } | Update;

/** One version of the protocol: its method names, and its JSON to and from the domain. */
export interface Dialect {
  version: '0.3' | '1.0';
  methods: ReadonlyMap<string, Operation>;
  readSend(params: unknown, key: MetadataKey): SendRequest;
  readWebhook(params: unknown, key: MetadataKey): { taskId: string; webhook: Webhook };
  readWebhookRef(params: unknown): { taskId: string; id?: string };
  readTaskRef(params: unknown): { id: string; historyLength?: number };
  task(task: ShownTask, key: MetadataKey): object;
  item(item: Item, key: MetadataKey): object;
  webhook(taskId: string, webhook: Webhook): object;
  webhooks(taskId: string, webhooks: Webhook[]): object;
  nothing: object | null;
}

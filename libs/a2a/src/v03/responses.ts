import {
  isRunning,
  type Artifact,
  type Message,
  type Part,
  type ShownTask,
  type Status,
  type TaskRef,
  type Webhook,
} from '@blotter/tasks';
import type { Item, MetadataKey } from '../dialect';
import { artifactParts, messageParts, taskMetadata } from '../metadata';

export const nothing = null;

export function task(shown: ShownTask, key: MetadataKey) {
  return {
    kind: 'task',
    id: shown.taskId,
    contextId: shown.contextId,
    status: status(shown.status, shown, key),
    artifacts: shown.artifacts?.map((each) => artifact(each, key)),
    history: shown.history?.map((each) => message(each, shown, key)),
    metadata: taskMetadata(shown, key),
  };
}

export function item(value: Item, key: MetadataKey): object {
  if (value.kind === 'task') return task(value.task, key);
  if (value.kind === 'message') return message(value.message, value.task, key);
  const { taskId, contextId } = value;
  return value.kind === 'status'
    ? {
        kind: 'status-update',
        taskId,
        contextId,
        status: status(value.status, value, key),
        final: !isRunning(value.status.state),
      }
    : {
        kind: 'artifact-update',
        taskId,
        contextId,
        artifact: artifact(value.artifact, key),
        append: value.append,
        lastChunk: value.lastChunk,
      };
}

export function webhook(taskId: string, { id, url, token, authentication }: Webhook) {
  return { taskId, pushNotificationConfig: { id, url, token, authentication } };
}

export const webhooks = (taskId: string, all: Webhook[]) => all.map((each) => webhook(taskId, each));

function status({ state, at, message: said }: Status, ref: TaskRef, key: MetadataKey) {
  return { state, timestamp: at, message: said && message(said, ref, key) };
}

function message(value: Message, { taskId, contextId }: TaskRef, key: MetadataKey) {
  const { messageId, role, metadata, referenceTaskIds, extensions } = value;
  return {
    kind: 'message',
    messageId,
    role,
    taskId,
    contextId,
    parts: messageParts(value, key).map(part),
    metadata,
    referenceTaskIds,
    extensions,
  };
}

function artifact(value: Artifact, key: MetadataKey) {
  const { artifactId, name, description, metadata } = value;
  return { artifactId, name, description, parts: artifactParts(value, key).map(part), metadata };
}

function part(value: Part) {
  const { kind, metadata } = value;
  if (kind === 'text') return { kind, text: value.text, metadata };
  if (kind === 'data') {
    // 0.3 has only objects for data.
    const { data } = value;
    return { kind, data: typeof data === 'object' && data && !Array.isArray(data) ? data : { value: data }, metadata };
  }
  const source = value.url === undefined ? { bytes: value.bytes ?? '' } : { uri: value.url };
  return { kind, file: { name: value.name, mimeType: value.mediaType, ...source }, metadata };
}

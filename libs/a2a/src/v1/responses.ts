import type { Artifact, Message, Part, ShownTask, State, Status, TaskRef, Webhook } from '@blotter/tasks';
import type { Item, MetadataKey } from '../dialect';
import { artifactParts, messageParts, taskMetadata } from '../metadata';

export const nothing = {};

export const stateName = (state: State): string => `TASK_STATE_${state.replace('-', '_').toUpperCase()}`;

export function task(shown: ShownTask, key: MetadataKey) {
  return {
    id: shown.taskId,
    contextId: shown.contextId,
    status: status(shown.status, shown, key),
    artifacts: shown.artifacts?.map((each) => artifact(each, key)),
    history: shown.history?.map((each) => message(each, shown, key)),
    metadata: taskMetadata(shown, key),
  };
}

export function item(value: Item, key: MetadataKey): object {
  if (value.kind === 'task') return { task: task(value.task, key) };
  if (value.kind === 'message') return { message: message(value.message, value.task, key) };
  const { taskId, contextId } = value;
  return value.kind === 'status'
    ? { statusUpdate: { taskId, contextId, status: status(value.status, value, key) } }
    : {
        artifactUpdate: {
          taskId,
          contextId,
          artifact: artifact(value.artifact, key),
          append: value.append,
          lastChunk: value.lastChunk,
        },
      };
}

export function webhook(taskId: string, { id, url, token, authentication }: Webhook) {
  return {
    id,
    taskId,
    url,
    token,
    authentication: authentication && { scheme: authentication.schemes[0], credentials: authentication.credentials },
  };
}

export const webhooks = (taskId: string, all: Webhook[]) => ({
  configs: all.map((each) => webhook(taskId, each)),
  nextPageToken: '',
});

function status({ state, at, message: said }: Status, ref: TaskRef, key: MetadataKey) {
  return { state: stateName(state), timestamp: at, message: said && message(said, ref, key) };
}

function message(value: Message, { taskId, contextId }: TaskRef, key: MetadataKey) {
  const { messageId, metadata, referenceTaskIds, extensions } = value;
  const role = value.role === 'user' ? 'ROLE_USER' : 'ROLE_AGENT';
  return {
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
  const labels = { filename: value.name, mediaType: value.mediaType, metadata: value.metadata };
  if (value.kind === 'text') return { text: value.text, ...labels };
  if (value.kind === 'data') return { data: value.data, ...labels };
  return value.url === undefined ? { raw: value.bytes ?? '', ...labels } : { url: value.url, ...labels };
}

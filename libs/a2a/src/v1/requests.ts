import { invalid } from '@blotter/errors';
import { STATES, type Metadata, type Part, type Webhook } from '@blotter/tasks';
import { IsBoolean, IsIn, IsRFC3339 } from 'class-validator';
import type { ListRequest, MetadataKey, Operation, SendRequest } from '../dialect';
import { Field, Id, Optional, OptionalCount, OptionalId, OptionalObject, OptionalText, read } from '../read';
import {
  ConfigurationShape,
  HeaderText,
  MessageShape,
  Scheme,
  SendShape,
  toSend,
  toWebhook,
  WebhookShape,
} from '../shapes';
import { stateName } from './responses';

export const methods = new Map<string, Operation>([
  ['SendMessage', 'send'],
  ['SendStreamingMessage', 'stream'],
  ['GetTask', 'get'],
  ['ListTasks', 'list'],
  ['CancelTask', 'cancel'],
  ['SubscribeToTask', 'subscribe'],
  ['CreateTaskPushNotificationConfig', 'setWebhook'],
  ['GetTaskPushNotificationConfig', 'getWebhook'],
  ['ListTaskPushNotificationConfigs', 'listWebhooks'],
  ['DeleteTaskPushNotificationConfig', 'deleteWebhook'],
  ['GetExtendedAgentCard', 'extendedCard'],
]);

// ProtoJSON takes an enum's number too, which is its place here.
const STATE_NAMES = [
  'TASK_STATE_UNSPECIFIED',
  ...(
    ['submitted', 'working', 'completed', 'failed', 'canceled', 'input-required', 'rejected', 'auth-required'] as const
  ).map(stateName),
];

class Message extends MessageShape {
  @Field(IsIn(['ROLE_USER', 1], { message: '$property must be "ROLE_USER"' })) role!: unknown;
}

class Configuration extends ConfigurationShape {
  @Optional(IsBoolean()) returnImmediately?: boolean;
  @OptionalObject() taskPushNotificationConfig?: object;
}

class WirePart {
  @OptionalText() text?: string;
  @OptionalText() raw?: string;
  @OptionalText() url?: string;
  @OptionalId() filename?: string;
  @OptionalId() mediaType?: string;
  @OptionalObject() metadata?: Metadata;
}

class Authentication {
  @Field(Scheme()) scheme!: string;
  @HeaderText() credentials?: string;
}

class WebhookRef {
  @Id() taskId!: string;
  @OptionalId() id?: string;
}

class List {
  @OptionalId() contextId?: string;
  @Optional(
    IsIn([...STATE_NAMES, ...STATE_NAMES.keys()], { message: `$property must be one of ${STATE_NAMES.join(', ')}` }),
  )
  status?: string | number;
  @Optional(IsRFC3339()) statusTimestampAfter?: string;
  @OptionalCount(1, 100) pageSize?: number;
  @OptionalId() pageToken?: string;
  @OptionalCount() historyLength?: number;
  @Optional(IsBoolean()) includeArtifacts?: boolean;
}

export function readSend(params: unknown, key: MetadataKey): SendRequest {
  const { message, configuration, metadata } = read(SendShape, params);
  const {
    returnImmediately,
    historyLength,
    taskPushNotificationConfig: push,
  } = configuration ? read(Configuration, configuration, 'configuration') : new Configuration();
  const webhook = push && webhookOf(push, 'configuration.taskPushNotificationConfig', key);
  return {
    metadata,
    wait: !returnImmediately,
    historyLength,
    webhook,
    ...toSend(read(Message, message, 'message'), partOf),
  };
}

export const readWebhook = (params: unknown, key: MetadataKey) => ({
  taskId: readWebhookRef(params).taskId,
  webhook: webhookOf(params, '', key),
});

export const readWebhookRef = (params: unknown) => read(WebhookRef, params);

export function readList(params: unknown): ListRequest {
  const {
    contextId,
    status,
    statusTimestampAfter,
    pageSize = 50,
    pageToken,
    historyLength = 0,
    includeArtifacts = false,
  } = read(List, params);
  const name = typeof status === 'number' ? STATE_NAMES[status] : status;
  const changedSince = statusTimestampAfter === undefined ? undefined : new Date(statusTimestampAfter);
  if (Number.isNaN(changedSince?.getTime()))
    throw invalid('statusTimestampAfter must be a time such as 2027-01-31T12:00:00Z.');
  const state = STATES.find((each) => stateName(each) === name);
  return {
    contextId: contextId || undefined,
    state,
    changedSince,
    pageSize,
    cursor: pageToken || undefined,
    historyLength,
    artifacts: includeArtifacts,
  };
}

function partOf(value: unknown, path: string): Part {
  const { text, raw, url, filename, mediaType, metadata } = read(WirePart, value, path);
  const { data } = value as { data?: unknown };
  const others = [text, raw, url].filter((content) => content !== undefined).length;
  // `null` is a value for data, but only where the part holds nothing else.
  if (others === 0 ? data === undefined : others > 1 || data != null)
    throw invalid(`${path} must have exactly one of text, data, raw and url.`);
  const labels = { name: filename || undefined, mediaType: mediaType || undefined, metadata };
  if (text !== undefined) return { kind: 'text', text, ...labels };
  return others === 0 ? { kind: 'data', data, ...labels } : { kind: 'file', url, bytes: raw, ...labels };
}

function webhookOf(value: unknown, path: string, key: MetadataKey): Webhook {
  const shape = read(WebhookShape, value, path);
  const given =
    shape.authentication &&
    read(Authentication, shape.authentication, path ? `${path}.authentication` : 'authentication');
  return toWebhook(shape, `${key}/1.0`, given && { schemes: [given.scheme], credentials: given.credentials });
}

import { invalid } from '@blotter/errors';
import type { Metadata, Part, Webhook } from '@blotter/tasks';
import { Equals, IsArray, IsBoolean, IsIn, IsObject } from 'class-validator';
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

export const methods = new Map<string, Operation>([
  ['message/send', 'send'],
  ['message/stream', 'stream'],
  ['tasks/get', 'get'],
  ['tasks/cancel', 'cancel'],
  ['tasks/resubscribe', 'subscribe'],
  ['tasks/pushNotificationConfig/set', 'setWebhook'],
  ['tasks/pushNotificationConfig/get', 'getWebhook'],
  ['tasks/pushNotificationConfig/list', 'listWebhooks'],
  ['tasks/pushNotificationConfig/delete', 'deleteWebhook'],
  ['agent/getAuthenticatedExtendedCard', 'extendedCard'],
  ['gradial/tasks/list', 'handoffList'],
]);

class Message extends MessageShape {
  @Field(Equals('user', { message: '$property must be "user"' })) role!: string;
}

class Configuration extends ConfigurationShape {
  @Optional(IsBoolean()) blocking?: boolean;
  @OptionalObject() pushNotificationConfig?: object;
}

class WirePart {
  @Field(IsIn(['text', 'data', 'file'])) kind!: Part['kind'];
  @OptionalText() text?: string;
  @OptionalObject() data?: object;
  @OptionalObject() file?: object;
  @OptionalObject() metadata?: Metadata;
}

class File {
  @OptionalId() name?: string;
  @OptionalId() mimeType?: string;
  @OptionalText() uri?: string;
  @OptionalText() bytes?: string;
}

class Authentication {
  @Field(IsArray(), Scheme(true)) schemes!: string[];
  @HeaderText() credentials?: string;
}

class SetWebhook {
  @Id() taskId!: string;
  @Field(IsObject()) pushNotificationConfig!: object;
}

class WebhookRef {
  @Id() id!: string;
  @OptionalId() pushNotificationConfigId?: string;
}

class HandoffList {
  @OptionalId() workspaceId?: string;
  @OptionalCount(1, 100) limit?: number;
  @OptionalId() cursor?: string;
  @OptionalCount() historyLength?: number;
}

export function readSend(params: unknown, key: MetadataKey): SendRequest {
  const { message, configuration, metadata } = read(SendShape, params);
  const {
    blocking,
    historyLength,
    pushNotificationConfig: push,
  } = configuration ? read(Configuration, configuration, 'configuration') : new Configuration();
  const webhook = push && webhookOf(push, 'configuration.pushNotificationConfig', key);
  return { metadata, wait: blocking, historyLength, webhook, ...toSend(read(Message, message, 'message'), partOf) };
}

export function readWebhook(params: unknown, key: MetadataKey) {
  const { taskId, pushNotificationConfig } = read(SetWebhook, params);
  return { taskId, webhook: webhookOf(pushNotificationConfig, 'pushNotificationConfig', key) };
}

export function readWebhookRef(params: unknown) {
  const { id, pushNotificationConfigId } = read(WebhookRef, params);
  return { taskId: id, id: pushNotificationConfigId };
}

export function readHandoffList(params: unknown): ListRequest {
  const { workspaceId, limit = 50, cursor, historyLength = 0 } = read(HandoffList, params);
  return { workspaceId, pageSize: limit, cursor: cursor || undefined, historyLength, artifacts: false };
}

function partOf(value: unknown, path: string): Part {
  const part = read(WirePart, value, path);
  const { kind, metadata } = part;
  if (part[kind] === undefined) throw invalid(`${path}.${kind} is required in a ${kind} part.`);
  if (kind === 'text') return { kind, text: part.text!, metadata };
  if (kind === 'data') return { kind, data: part.data, metadata };
  const { name, mimeType, uri, bytes } = read(File, part.file, `${path}.file`);
  if ((uri === undefined) === (bytes === undefined)) throw invalid(`${path}.file must have either uri or bytes.`);
  return { kind, name: name || undefined, mediaType: mimeType || undefined, url: uri, bytes, metadata };
}

function webhookOf(value: unknown, path: string, key: MetadataKey): Webhook {
  const shape = read(WebhookShape, value, path);
  return toWebhook(
    shape,
    `${key}/0.3`,
    shape.authentication && read(Authentication, shape.authentication, `${path}.authentication`),
  );
}

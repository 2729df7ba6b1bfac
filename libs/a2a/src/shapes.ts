// The parts of requests that both versions share.
import type { Message, Metadata, Part, Webhook } from '@blotter/tasks';
import { ArrayMaxSize, ArrayMinSize, IsArray, IsObject, Length, Matches } from 'class-validator';
import { randomUUID } from 'node:crypto';
import type { SendRequest } from './dialect';
import { Field, Id, Optional, OptionalCount, OptionalId, OptionalObject, OptionalTexts, read } from './read';

// These go into headers, where a line break would start another.
export const HeaderText = () =>
  Optional(Matches(/^[ -~]{0,4096}$/, { message: '$property must be printable ASCII, 4096 characters at most' }));
export const Scheme = (each = false) =>
  Matches(/^[\w!#$%&'*+.^`|~-]{1,64}$/, { each, message: '$property must be an HTTP scheme such as Bearer' });

export class SendShape {
  @Field(IsObject()) message!: object;
  @OptionalObject() configuration?: object;
  @OptionalObject() metadata?: Metadata;
}

export class MessageShape {
  @Id() messageId!: string;
  @Field(IsArray(), ArrayMinSize(1, { message: '$property must hold at least one part' }), ArrayMaxSize(10_000))
  parts!: unknown[];
  @OptionalId() taskId?: string;
  @OptionalId() contextId?: string;
  @OptionalObject() metadata?: Metadata;
  @Optional(IsArray(), ArrayMaxSize(1000), Length(1, 1024, { each: true })) referenceTaskIds?: string[];
  @OptionalTexts() extensions?: string[];
}

export class ConfigurationShape {
  @OptionalCount() historyLength?: number;
  @OptionalTexts() acceptedOutputModes?: string[];
}

export class WebhookShape {
  @OptionalId() id?: string;
  @Field(Length(1, 8192, { message: '$property must be a URL of at most 8192 characters' })) url!: string;
  @HeaderText() token?: string;
  @OptionalObject() authentication?: object;
}

class TaskRefShape {
  @Id() id!: string;
  @OptionalCount() historyLength?: number;
}

export const readTaskRef = (params: unknown) => read(TaskRefShape, params);

export function toSend(
  shape: MessageShape,
  readPart: (part: unknown, path: string) => Part,
): Pick<SendRequest, 'message' | 'taskId' | 'contextId'> {
  const { messageId, metadata, referenceTaskIds, extensions } = shape;
  const parts = shape.parts.map((part, index) => readPart(part, `message.parts[${index}]`));
  const message: Message = { messageId, role: 'user', parts, metadata, referenceTaskIds, extensions };
  // Protocol buffers cannot tell an empty string from a missing one.
  return { message, taskId: shape.taskId || undefined, contextId: shape.contextId || undefined };
}

export function toWebhook(
  { id, url, token }: WebhookShape,
  format: string,
  authentication: Webhook['authentication'],
): Webhook {
  return { id: id || randomUUID(), url, token: token || undefined, authentication, format };
}

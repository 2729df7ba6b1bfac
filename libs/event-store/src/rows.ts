import { open, seal, sha256, type Keyring } from '@blotter/crypto';
import { expiryOf, type RecordedEvent, type Task } from '@blotter/tasks';
import { chain, SCHEMA_VERSION, type EventBody } from './chain';

/** A task with what it takes to append to it. A purged task has no key. */
export interface StoredTask {
  task: Task;
  hash: string;
  key?: Buffer;
}

/** An event as it is read: its body, and its sealed payload in hex if it has one. */
export type EventRow = [body: string, sealed: string | null];

/** How PostgreSQL reads bytes from JSON. */
export const bytea = (bytes: Buffer | string): string =>
  `\\x${typeof bytes === 'string' ? bytes : bytes.toString('hex')}`;

export function encodeEvent(event: RecordedEvent, previousHash: string, key: Buffer) {
  const { stream, version, type, at, actor, data, content } = event;
  const sealed = content && seal(key, `${stream}/${version}`, JSON.stringify(content));
  const digest = sealed && sha256(sealed);
  const body = JSON.stringify({
    schema: SCHEMA_VERSION,
    stream,
    version,
    type,
    at,
    actor,
    data,
    digest,
  } satisfies EventBody);
  return { body, hash: chain(previousHash, body), sealed };
}

export function decodeEvent([body, sealed]: EventRow, key: Buffer | undefined): RecordedEvent {
  const event = JSON.parse(body) as EventBody & { content?: unknown };
  if (key && sealed) event.content = openJson(key, `${event.stream}/${event.version}`, Buffer.from(sealed, 'hex'));
  return event as RecordedEvent;
}

export const sealView = (task: Task, key: Buffer): Buffer => seal(key, `${task.id}/view`, JSON.stringify(task));

export const openView = (id: string, key: Buffer, sealed: Buffer): Task => openJson(key, `${id}/view`, sealed) as Task;

const openJson = (key: Buffer, place: string, sealed: Buffer): unknown =>
  JSON.parse(open(key, place, sealed).toString());

export const contextKey = (keyring: Keyring, organizationId: string, contextId: string): Buffer =>
  keyring.derive('lookup', 'context', organizationId, contextId);

/** The columns of `stream_heads` that follow from a task. */
export function headRow({ task, hash }: StoredTask, keyring: Keyring) {
  const { organizationId, workspaceId } = task.origin;
  return {
    id: task.id,
    organization_id: organizationId,
    workspace_id: workspaceId,
    version: task.version,
    hash: bytea(hash),
    state: task.purged ? 'purged' : task.state,
    state_at: task.stateAt,
    context_key: task.content && bytea(contextKey(keyring, organizationId, task.content.contextId)),
    expires_at: expiryOf(task),
    run_step: task.steps.run,
    fetch_step: task.steps.fetch,
  };
}

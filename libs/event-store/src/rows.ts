import { open, seal, sha256, type Keyring } from '@blotter/crypto';
import { expiryOf, isRunning, type RecordedEvent, type Task } from '@blotter/tasks';
import { chain, SCHEMA_VERSION, type EventBody } from './chain';

/** A task with what it takes to append to it. A purged task has no key. */
export interface StoredTask {
  task: Task;
  hash: string;
  key?: Buffer;
}

/** An event as it is read: its body, and its sealed payload in hex if it has one. */
export type EventRow = [body: string, sealed: string | null];

export interface EncodedEvent {
  version: number;
  body: string;
  hash: string;
  sealed?: Buffer;
}

export function encodeEvent(event: RecordedEvent, previousHash: string, key: Buffer): EncodedEvent {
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
  return { version, body, hash: chain(previousHash, body), sealed };
}

export function decodeEvent([body, sealed]: EventRow, key: Buffer | undefined): RecordedEvent {
  const event = JSON.parse(body) as EventBody & { content?: unknown; bytes?: number };
  if (key && sealed) {
    event.content = openJson(key, `${event.stream}/${event.version}`, Buffer.from(sealed, 'hex'));
    event.bytes = sealed.length / 2;
  }
  return event as RecordedEvent;
}

/** A task's read model. A running task gets none: one at each event would cost the square of its size. */
export const viewOf = (task: Task, key: Buffer | undefined): Buffer | undefined =>
  key && task.content && !isRunning(task.state) ? seal(key, `${task.id}/view`, JSON.stringify(task)) : undefined;

export const openView = (id: string, key: Buffer, sealed: Buffer): Task => openJson(key, `${id}/view`, sealed) as Task;

const openJson = (key: Buffer, place: string, sealed: Buffer): unknown =>
  JSON.parse(open(key, place, sealed).toString());

export const contextKey = (keyring: Keyring, organizationId: string, contextId: string): Buffer =>
  keyring.derive('lookup', 'context', organizationId, contextId);

export type HeadRow = ReturnType<typeof headRow>;

/** The columns of `stream_heads` that follow from the log alone, as JSON for PostgreSQL to read. */
export function headRow(task: Task, hash: string) {
  return {
    id: task.id,
    organization_id: task.origin.organizationId,
    workspace_id: task.origin.workspaceId,
    version: task.version,
    hash: `\\x${hash}`,
    state: task.purged ? 'purged' : task.state,
    state_at: task.stateAt,
    expires_at: expiryOf(task),
    run_step: task.steps.run,
    fetch_step: task.steps.fetch,
  };
}

import { open, seal, sha256, type Keyring } from '@blotter/crypto';
import { expiryOf, lightened, type LiveTask, type RecordedEvent, type Task } from '@blotter/tasks';
import { chain, SCHEMA_VERSION, type EventBody } from './chain';

/** A task with what it takes to append to it. A purged task has no key. */
export interface StoredTask {
  task: Task;
  hash: string;
  key?: Buffer;
  /** The size of its stored read model, and of the events since. */
  viewBytes: number;
  tailBytes: number;
}

export type LiveStoredTask = StoredTask & { task: LiveTask };

/** An event as it is read: its body, its sealed payload in hex if that came along, and the payload's size. */
export type EventRow = [body: string, sealed: string | null, bytes?: number | null];

export interface EncodedEvent {
  version: number;
  body: string;
  hash: string;
  sealed?: Buffer;
}

export function encodeEvent(event: RecordedEvent, previousHash: string, key: Buffer | undefined): EncodedEvent {
  const { stream, version, type, at, actor, data, content } = event;
  const sealed = content && key && seal(key, `${stream}/${version}`, JSON.stringify(content));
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

export function decodeEvent([body, sealed, bytes]: EventRow, key: Buffer | undefined): RecordedEvent {
  const event = JSON.parse(body) as EventBody & { content?: unknown; bytes?: number };
  event.bytes = bytes ?? (sealed?.length ?? 0) / 2;
  if (key && sealed) event.content = openPayload(event.stream, event.version, key, Buffer.from(sealed, 'hex'));
  return event as RecordedEvent;
}

export const openPayload = (id: string, version: number, key: Buffer, sealed: Buffer): unknown =>
  openJson(key, `${id}/${version}`, sealed);

// The place names the shape of `Task`, so a view of another shape does not open, and is made anew from the log.
const viewPlace = (id: string) => `${id}/view/2`;

/** A task's read model. */
export const viewOf = (task: Task, key: Buffer | undefined): Buffer | undefined =>
  key && task.content && seal(key, viewPlace(task.id), JSON.stringify(lightened(task)));

export function openView(id: string, key: Buffer, sealed: Buffer): Task | undefined {
  try {
    return openJson(key, viewPlace(id), sealed) as Task;
  } catch {
    return undefined;
  }
}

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

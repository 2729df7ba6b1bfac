import { Batcher, type Room } from '@blotter/async';
import { Settings } from '@blotter/config';
import { Keyring, newKey } from '@blotter/crypto';
import { Database, isOutage } from '@blotter/db';
import { BlotterError } from '@blotter/errors';
import {
  bytesOf,
  evolve,
  hoursAfter,
  isFinal,
  isRunning,
  lightened,
  missingPieces,
  taskNotFound,
  tellsSubscribers,
  type Actor,
  type LiveTask,
  type Piece,
  type RecordedEvent,
  type Task,
  type TaskEvent,
} from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { GENESIS } from './chain';
import { commitAppends, type Append } from './commit-appends';
import { DamagedTask, opening } from './damaged-task';
import { Payloads } from './payloads';
import { contextKey, decodeEvent, encodeEvent, headRow, viewOf, type EventRow, type StoredTask } from './rows';
import { MAX_TAIL_BYTES, TaskLoader } from './task-loader';

const MAX_BATCH_BYTES = 4_000_000;
const BULKY_APPEND_BYTES = 256 * 1024;
const LAST_WORDS_BYTES = 10_000;
const EVENTS_PER_READ = 32;
// A payload up to this size comes along with its event.
const INLINE_PAYLOAD_BYTES = 4096;
const CHEAP_VIEW_BYTES = 8000;
const SHORT_TAIL_BYTES = 16_000;

/** Identifies a message across retries. Both are keyed digests. */
export interface MessageKey {
  key: Buffer;
  fingerprint: Buffer;
}

export interface Appended extends StoredTask {
  owesWebhooks: boolean;
}

/** A task, and the pieces of it that a reader needs. */
export interface Wanted {
  task: LiveTask;
  key?: Buffer;
  pieces: readonly Piece[];
}

interface ReadRow {
  wrapped_key: Buffer | null;
  events: EventRow[] | null;
}

/** Reads and extends tasks' streams. All calls of one kind that wait in a process share one statement. */
@Injectable()
export class EventStore {
  private readonly appends = this.appender();
  // Apart, so that short tasks never wait behind them.
  private readonly bulkyAppends = this.appender();
  private readonly reads = new Batcher<[string, number], ReadRow>({ flush: (places) => this.readRows(places) });
  private readonly loader: TaskLoader;
  private readonly payloads: Payloads;

  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
    private readonly settings: Settings,
  ) {
    this.loader = new TaskLoader(db, keyring);
    this.payloads = new Payloads(db);
  }

  /** The task as it stands: its read model, with any newer events folded over it. Its key saves unwrapping it again. */
  load(id: string, knownKey?: Buffer): Promise<StoredTask | undefined> {
    return this.loader.load(id, knownKey);
  }

  /** The task without its content and key, however damaged those are. What is appended to it gets no payload. */
  loadBare(id: string): Promise<StoredTask | undefined> {
    return this.loader.loadBare(id);
  }

  /** For whoever ends a task, which damage must not prevent. */
  loadEvenIfDamaged(id: string): Promise<StoredTask | undefined> {
    return this.load(id).catch((error: unknown) => {
      if (error instanceof DamagedTask) return this.loadBare(id);
      throw error;
    });
  }

  /** The task with those pieces at hand. The room holds their size from then on. */
  async open({ task, key, pieces }: Wanted, room: Pick<Room, 'take'>): Promise<LiveTask> {
    const missing = missingPieces(task.content, pieces);
    if (missing.length === 0) return task;
    await room.take(bytesOf(missing));
    const payloads = Object.assign(await this.payloads.read(task.id, key!, missing), task.content.payloads);
    return { ...task, content: { ...task.content, payloads } };
  }

  /**
   * The events after a version, read a few at a time. Those that `needsPayload` picks are sure to have their content.
   * Throws if the task is purged.
   */
  async *events(
    id: string,
    afterVersion: number,
    needsPayload: (event: RecordedEvent) => boolean,
    room: Room,
  ): AsyncGenerator<RecordedEvent> {
    for (let more = true; more; afterVersion += EVENTS_PER_READ) {
      const { wrapped_key, events } = await this.reads.add([id, afterVersion]);
      const key = this.loader.unwrap(id, wrapped_key);
      if (!key) throw taskNotFound();
      for (const row of events ?? []) {
        const event = opening(id, () => decodeEvent(row, key));
        const { version, bytes = 0 } = event;
        if (bytes > INLINE_PAYLOAD_BYTES && needsPayload(event)) {
          await room.take(bytes);
          Object.assign(event, { content: (await this.payloads.read(id, key, [{ version, bytes }]))[version] });
        }
        yield event;
        room.empty();
      }
      more = events?.length === EVENTS_PER_READ;
    }
  }

  /** Commits events after `from`. Gives nothing if the task has moved on or the message was seen before. */
  async append(
    id: string,
    from: StoredTask | undefined,
    actor: Actor,
    events: TaskEvent[],
    message?: MessageKey,
  ): Promise<Appended | undefined> {
    const key = from ? from.key : newKey();
    const expected = from?.task.version ?? 0;
    const at = new Date().toISOString();
    let hash = from?.hash ?? GENESIS;
    const recorded = events.map((event, index): RecordedEvent => ({
      stream: id,
      version: expected + index + 1,
      at,
      actor,
      bytes: 0,
      ...event,
    }));
    const encoded = recorded.map((event) => {
      const row = encodeEvent(event, hash, key);
      [hash, event.bytes] = [row.hash, row.sealed?.length ?? 0];
      return row;
    });
    const task = recorded.reduce<Task | undefined>(evolve, from?.task)!;
    const { origin, content } = task;
    this.checkSize(from?.task, task);
    const webhooks = content && recorded.some(tellsSubscribers) ? content.webhooks.map(({ number }) => number) : [];

    const bytes = encoded.reduce((sum, { body, sealed }) => sum + body.length + (sealed?.length ?? 0), 0);
    const [viewBytes, tailBytes] = [from?.viewBytes ?? 0, (from?.tailBytes ?? 0) + bytes];
    const comesToRest = task.stateVersion > expected && !isRunning(task.state);
    const view = needsView(viewBytes, tailBytes, comesToRest) ? viewOf(task, key) : undefined;

    const accepted = await (bytes > BULKY_APPEND_BYTES ? this.bulkyAppends : this.appends).add({
      head: headRow(task, hash),
      expected,
      events: encoded,
      wrappedKey: from ? undefined : this.keyring.master.wrap(id, key!),
      contextKey: from ? undefined : contextKey(this.keyring, origin.organizationId, content!.contextId),
      view,
      messageKey: message?.key,
      fingerprint: message?.fingerprint,
      webhooks,
      forgetAt: task.purged && origin.ttlHours > 0 ? hoursAfter(at, origin.ttlHours) : undefined,
    });
    if (!accepted) return undefined;
    return {
      task: view ? lightened(task) : task,
      hash,
      key: task.purged ? undefined : key,
      viewBytes: view?.length ?? viewBytes,
      tailBytes: view ? 0 : tailBytes,
      owesWebhooks: webhooks.length > 0,
    };
  }

  /** The task that took a message. After a purge the fingerprint is gone. */
  async findMessage(key: Buffer): Promise<{ taskId: string; fingerprint: Buffer | null } | undefined> {
    const [row] = await this.db.query<{ taskId: string; fingerprint: Buffer | null }>(
      'SELECT task_id AS "taskId", fingerprint FROM message_keys WHERE key = $1',
      [key],
    );
    return row;
  }

  /** A task may be read whole. Messages stop at the limit, and results at twice that, with room left to say so. */
  private checkSize(before: Task | undefined, { content, state }: Task): void {
    const limit = 2 * this.settings.maxTaskBytes;
    if (
      !content ||
      content.bytes <= Math.max(before?.content?.bytes ?? 0, isFinal(state) ? limit + LAST_WORDS_BYTES : limit)
    )
      return;
    throw new BlotterError(
      'too-large',
      `The task would hold more than ${limit} bytes. Send less at a time, or large content as files.`,
    );
  }

  private appender(): Batcher<Append, boolean> {
    return new Batcher({
      flush: (appends) => commitAppends(this.db, appends, this.settings.leaseSeconds),
      keysOf: ({ head, messageKey }) => (messageKey ? [head.id, messageKey.toString('hex')] : [head.id]),
      weightOf: ({ events, view }) =>
        events.reduce((sum, { sealed }) => sum + (sealed?.length ?? 0), view?.length ?? 0) / MAX_BATCH_BYTES,
      isItemFault: (error) => !isOutage(error),
      trickles: ({ expected }) => expected === 0,
    });
  }

  private readRows(places: [string, number][]): Promise<ReadRow[]> {
    return this.db.query<ReadRow>(
      `SELECT (SELECT wrapped FROM task_keys WHERE task_id = w.id) AS wrapped_key,
         (SELECT json_agg(json_build_array(e.body,
             CASE WHEN octet_length(p.sealed) <= $4 THEN encode(p.sealed, 'hex') END, octet_length(p.sealed)) ORDER BY e.version)
          FROM task_events e LEFT JOIN task_payloads p ON p.task_id = e.stream_id AND p.version = e.version
          WHERE e.stream_id = w.id AND e.version > w.after AND e.version <= w.after + $3) AS events
       FROM unnest($1::uuid[], $2::int[]) WITH ORDINALITY w(id, after, place) ORDER BY place`,
      [places.map(([id]) => id), places.map(([, after]) => after), EVENTS_PER_READ, INLINE_PAYLOAD_BYTES],
    );
  }
}

/**
 * A read model is written when that is cheap and reads are to be expected. Otherwise it waits until the events since
 * the last one weigh as much as it does, so that all of them together cost no more than the events.
 */
function needsView(viewBytes: number, tailBytes: number, comesToRest: boolean): boolean {
  if (comesToRest && viewBytes < CHEAP_VIEW_BYTES) return true;
  return tailBytes >= Math.min(Math.max(viewBytes, SHORT_TAIL_BYTES), MAX_TAIL_BYTES);
}

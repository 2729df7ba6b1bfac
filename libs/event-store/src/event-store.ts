import { Batcher } from '@blotter/async';
import { Settings } from '@blotter/config';
import { isId, Keyring, newKey } from '@blotter/crypto';
import { binaryArray, Database, isOutage } from '@blotter/db';
import { BlotterError } from '@blotter/errors';
import {
  evolve,
  hoursAfter,
  isFinal,
  taskNotFound,
  tellsSubscribers,
  type Actor,
  type RecordedEvent,
  type Task,
  type TaskEvent,
} from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { GENESIS } from './chain';
import { commitAppends, type Append } from './commit-appends';
import {
  contextKey,
  decodeEvent,
  encodeEvent,
  headRow,
  openView,
  viewOf,
  type EventRow,
  type StoredTask,
} from './rows';

const MAX_BATCH_BYTES = 4_000_000;
const LAST_WORDS_BYTES = 10_000;
const EVENTS_PER_READ = 32;

const WHOLE = 'SELECT * FROM load_tasks($1::text[]::uuid[])';
const BARE = `SELECT id, encode(hash, 'hex') AS hash,
    (SELECT json_agg(json_build_array(body, NULL) ORDER BY version) FROM task_events WHERE stream_id = id) AS tail
  FROM stream_heads WHERE id = ANY ($1::text[]::uuid[])`;

/** Identifies a message across retries. Both are keyed digests. */
export interface MessageKey {
  key: Buffer;
  fingerprint: Buffer;
}

export interface Appended extends StoredTask {
  owesWebhooks: boolean;
}

interface LoadedRow {
  id: string;
  hash: string;
  wrapped_key?: Buffer | null;
  view?: Buffer | null;
  tail: EventRow[] | null;
}

interface ReadRow {
  wrapped_key: Buffer | null;
  events: EventRow[] | null;
}

/** Reads and extends tasks' streams. All calls of one kind that wait in a process share one statement. */
@Injectable()
export class EventStore {
  private readonly appends = new Batcher<Append, boolean>({
    flush: (appends) => commitAppends(this.db, appends, this.settings.leaseSeconds),
    keysOf: ({ head, messageKey }) => (messageKey ? [head.id, messageKey.toString('hex')] : [head.id]),
    weightOf: ({ events, view }) =>
      events.reduce((sum, { sealed }) => sum + (sealed?.length ?? 0), view?.length ?? 0) / MAX_BATCH_BYTES,
    isItemFault: (error) => !isOutage(error),
    trickles: ({ expected }) => expected === 0,
  });
  private readonly loads = new Batcher<string, LoadedRow | undefined>({ flush: (ids) => this.loadRows(WHOLE, ids) });
  private readonly bareLoads = new Batcher<string, LoadedRow | undefined>({ flush: (ids) => this.loadRows(BARE, ids) });
  private readonly reads = new Batcher<[string, number], ReadRow>({ flush: (places) => this.readRows(places) });

  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
    private readonly settings: Settings,
  ) {}

  /** The task as it stands: its read model, with any newer events folded over it. Its key saves unwrapping it again. */
  async load(id: string, knownKey?: Buffer): Promise<StoredTask | undefined> {
    const row = isId(id) ? await this.loads.add(id) : undefined;
    return row && fold(row, (row.wrapped_key && knownKey) ?? this.unwrap(id, row.wrapped_key));
  }

  /** The task without its content and key, which is cheap however large or damaged those are. It can only be purged. */
  async loadBare(id: string): Promise<StoredTask | undefined> {
    const row = await this.bareLoads.add(id);
    return row && fold(row);
  }

  /** The events after a version, with their content, read a few at a time. Throws if the task is purged. */
  async *events(id: string, afterVersion: number): AsyncGenerator<RecordedEvent> {
    for (let more = true; more; afterVersion += EVENTS_PER_READ) {
      const { wrapped_key, events } = await this.reads.add([id, afterVersion]);
      const key = this.unwrap(id, wrapped_key);
      if (!key) throw taskNotFound();
      for (const event of events ?? []) yield decodeEvent(event, key);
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
    const key = from ? from.key! : newKey();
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

    const accepted = await this.appends.add({
      head: headRow(task, hash),
      expected,
      events: encoded,
      wrappedKey: from ? undefined : this.keyring.master.wrap(id, key),
      contextKey: from ? undefined : contextKey(this.keyring, origin.organizationId, content!.contextId),
      view: viewOf(task, key),
      messageKey: message?.key,
      fingerprint: message?.fingerprint,
      webhooks,
      forgetAt: task.purged && origin.ttlHours > 0 ? hoursAfter(at, origin.ttlHours) : undefined,
    });
    return accepted ? { task, hash, key: task.purged ? undefined : key, owesWebhooks: webhooks.length > 0 } : undefined;
  }

  /** The task that took a message. After a purge the fingerprint is gone. */
  async findMessage(key: Buffer): Promise<{ taskId: string; fingerprint: Buffer | null } | undefined> {
    const [row] = await this.db.query<{ taskId: string; fingerprint: Buffer | null }>(
      'SELECT task_id AS "taskId", fingerprint FROM message_keys WHERE key = $1',
      [key],
    );
    return row;
  }

  /** A task is loaded whole. Messages stop at the limit, and results at twice that, with room left to say so. */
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

  private unwrap(id: string, wrapped?: Buffer | null): Buffer | undefined {
    return wrapped ? this.keyring.master.unwrap(id, wrapped) : undefined;
  }

  private async loadRows(sql: string, ids: string[]): Promise<(LoadedRow | undefined)[]> {
    const rows = await this.db.query<LoadedRow>(sql, [binaryArray('text', ids, (id) => id)]);
    const byId = new Map(rows.map((row) => [row.id, row]));
    return ids.map((id) => byId.get(id));
  }

  private readRows(places: [string, number][]): Promise<ReadRow[]> {
    return this.db.query<ReadRow>(
      `SELECT (SELECT wrapped FROM task_keys WHERE task_id = w.id) AS wrapped_key,
         (SELECT json_agg(json_build_array(e.body, encode(p.sealed, 'hex')) ORDER BY e.version)
          FROM task_events e LEFT JOIN task_payloads p ON p.task_id = e.stream_id AND p.version = e.version
          WHERE e.stream_id = w.id AND e.version > w.after AND e.version <= w.after + $3) AS events
       FROM unnest($1::uuid[], $2::int[]) WITH ORDINALITY w(id, after, place) ORDER BY place`,
      [places.map(([id]) => id), places.map(([, after]) => after), EVENTS_PER_READ],
    );
  }
}

function fold({ id, hash, view, tail }: LoadedRow, key?: Buffer): StoredTask | undefined {
  let task = key && view ? openView(id, key, view) : undefined;
  for (const event of tail ?? []) task = evolve(task, decodeEvent(event, key));
  return task && { task, hash, key };
}

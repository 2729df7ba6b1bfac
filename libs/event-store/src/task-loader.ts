import { Batcher, Slots } from '@blotter/async';
import { isId, type Keyring } from '@blotter/crypto';
import { binaryArray, type Database } from '@blotter/db';
import { evolve, lightened, type Task } from '@blotter/tasks';
import { DamagedTask, opening } from './damaged-task';
import { readLog } from './read-log';
import { decodeEvent, openView, viewOf, type EventRow, type StoredTask } from './rows';

/** The events since a task's read model never weigh this much, because an append then writes a new one. */
export const MAX_TAIL_BYTES = 256 * 1024;

const WITH_CONTENT = `SELECT * FROM load_tasks($1::text[]::uuid[], ${MAX_TAIL_BYTES})`;
const BARE = `SELECT id, encode(hash, 'hex') AS hash,
    (SELECT json_agg(json_build_array(body, NULL) ORDER BY version) FROM task_events WHERE stream_id = id) AS tail
  FROM stream_heads WHERE id = ANY ($1::text[]::uuid[]) AND state IS NOT NULL`;

interface LoadedRow {
  id: string;
  hash: string;
  wrapped_key?: Buffer | null;
  view?: Buffer | null;
  tail: EventRow[] | null;
}

/** Loads tasks, at a cost that does not depend on the size of their messages and artifacts. */
export class TaskLoader {
  private readonly loads = this.batched(WITH_CONTENT);
  private readonly bareLoads = this.batched(BARE);
  private readonly repairs = new Slots(1);

  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
  ) {}

  async load(id: string, knownKey?: Buffer): Promise<StoredTask | undefined> {
    const loaded = await this.loadFromView(id, knownKey);
    if (!Buffer.isBuffer(loaded)) return loaded;
    return this.repairs.run(async () => {
      // Another load may have made the view while this one waited.
      const again = await this.loadFromView(id, loaded);
      return Buffer.isBuffer(again) ? this.loadFromLog(id, again) : again;
    });
  }

  async loadBare(id: string): Promise<StoredTask | undefined> {
    const row = isId(id) ? await this.bareLoads.add(id) : undefined;
    return row && fold(row, undefined, undefined);
  }

  unwrap(id: string, wrapped?: Buffer | null): Buffer | undefined {
    return wrapped ? opening(id, () => this.keyring.master.unwrap(id, wrapped)) : undefined;
  }

  /** Gives the task's key alone where its view is damaged, or missing and needed. */
  private async loadFromView(id: string, knownKey?: Buffer): Promise<StoredTask | Buffer | undefined> {
    const row = isId(id) ? await this.loads.add(id) : undefined;
    if (!row) return undefined;
    const key = (row.wrapped_key && knownKey) ?? this.unwrap(id, row.wrapped_key);
    const view = key && row.view ? openView(id, key, row.view) : undefined;
    if (key && ((row.view && !view) || row.tail?.some(([, sealed, bytes]) => bytes && !sealed))) return key;
    const stored = opening(id, () => fold(row, view, key));
    if (stored && !stored.task.content && !stored.task.purged) throw new DamagedTask(id);
    return stored;
  }

  /** Reads every payload, a few at a time, and stores the view so that the next load need not. */
  private async loadFromLog(id: string, key: Buffer): Promise<StoredTask | undefined> {
    let [task, hash] = [undefined as Task | undefined, ''];
    for await (const row of readLog(this.db.query, [id], 'sealed')) {
      task = opening(id, () => lightened(evolve(task, decodeEvent([row.body, row.payload], key))));
      hash = row.hash;
    }
    if (!task || task.purged) return task && { task, hash, viewBytes: 0, tailBytes: 0 };
    const view = viewOf(task, key);
    if (!view) throw new DamagedTask(id);
    // The lock and the version keep a view from outliving a purge, or replacing a newer one.
    await this.db.query(
      `INSERT INTO task_views SELECT id, version, $3 FROM stream_heads WHERE id = $1 AND version = $2 FOR SHARE
       ON CONFLICT (task_id) DO UPDATE SET version = excluded.version, sealed = excluded.sealed`,
      [id, task.version, view],
    );
    // Should that have stored nothing, the next append does.
    return { task, hash, key, viewBytes: view.length, tailBytes: MAX_TAIL_BYTES };
  }

  private batched(sql: string): Batcher<string, LoadedRow | undefined> {
    return new Batcher({
      flush: async (ids) => {
        const rows = await this.db.query<LoadedRow>(sql, [binaryArray('text', ids, (id) => id)]);
        const byId = new Map(rows.map((row) => [row.id, row]));
        return ids.map((id) => byId.get(id));
      },
    });
  }
}

function fold(
  { hash, view, tail }: LoadedRow,
  task: Task | undefined,
  key: Buffer | undefined,
): StoredTask | undefined {
  let tailBytes = 0;
  for (const event of tail ?? []) {
    task = evolve(task, decodeEvent(event, key));
    tailBytes += event[0].length + (event[2] ?? 0);
  }
  return task && { task, hash, key, viewBytes: view?.length ?? 0, tailBytes };
}

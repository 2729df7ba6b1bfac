import { logError } from '@blotter/config';
import { newId } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { BlotterError } from '@blotter/errors';
import { filesOf, isFinal, type Task } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { openFrames, sealFrames } from './frames';
import { ObjectStore } from './object-store';

const RECHECK = `now() + interval '15 seconds'`;

/** A task and its key. */
interface Owner {
  task: Task;
  key: Buffer;
}

type Check = { taskId: string; checkAt: Date };
type Load = (taskId: string) => Promise<Task | undefined>;

/** Tasks' files, each sealed under its task's key and named after the attempt that wrote it. */
@Injectable()
export class Blobs {
  constructor(
    private readonly store: ObjectStore,
    private readonly db: Database,
  ) {}

  async write(
    { task, key, ticket }: Owner & { ticket: number },
    bytes: Buffer,
  ): Promise<{ blobId: string; size: number }> {
    const blobId = `${ticket}-${newId()}`;
    // Before, in case this process dies. After, in case the task was purged and collected during a slow write.
    await this.scheduleCheck(task.id);
    await this.store.put(task.id, blobId, sealFrames(key, blobId, bytes)).catch(unavailable);
    await this.scheduleCheck(task.id);
    return { blobId, size: bytes.length };
  }

  async stream({ task, key }: Owner, blobId: string): Promise<AsyncIterable<Buffer>> {
    const sealed = await this.store.get(task.id, blobId).catch(unavailable);
    if (!sealed)
      throw new BlotterError(
        'not-found',
        'The file is missing from the file store. Send it again, or restore the store from a backup.',
      );
    return openFrames(key, blobId, orUnavailable(sealed));
  }

  async read(owner: Owner, blobId: string): Promise<Buffer> {
    const frames: Buffer[] = [];
    for await (const frame of await this.stream(owner, blobId)) frames.push(frame);
    return Buffer.concat(frames);
  }

  /** Removes the files of purged tasks and of attempts that came to nothing. Tells whether more tasks are due. */
  async collect(limit: number, load: Load): Promise<boolean> {
    const due = await this.db.query<Check>(
      `UPDATE blob_owners SET check_at = ${RECHECK} WHERE task_id = ANY (ARRAY(
         SELECT task_id FROM blob_owners WHERE check_at <= now() ORDER BY check_at LIMIT $1 FOR UPDATE SKIP LOCKED))
       RETURNING task_id AS "taskId", check_at AS "checkAt"`,
      [limit],
    );
    for (const where of due) {
      // Its row stays due, and the other tasks' files go all the same.
      await this.collectOne(where, load).catch((error: unknown) =>
        logError("A task's files could not be collected", error, { taskId: where.taskId }),
      );
    }
    return due.length === limit;
  }

  private async collectOne(where: Check, load: Load): Promise<void> {
    // Listed first: whatever attempt wrote a listed file is then either in the loaded task or over for good.
    const stored = await this.store.list(where.taskId);
    const task = await load(where.taskId);
    // A skill may have remembered a file for after its question. The row stays due, to be looked at again.
    if (task?.content && task.remembers && !isFinal(task.state)) return;
    const used = new Set(task && filesOf(task).map(({ blobId }) => blobId));
    const tickets = Object.values(task?.steps ?? {}).flatMap((step) => (step ? step.ticket : []));
    await this.store.remove(
      where.taskId,
      stored.filter((blobId) => !used.has(blobId) && !tickets.includes(parseInt(blobId))),
    );
    // A write or a purge since then has moved `checkAt`, and keeps the row due.
    if (!task?.content) await this.db.prisma.blobOwner.deleteMany({ where });
    else if (tickets.length === 0) await this.db.prisma.blobOwner.updateMany({ where, data: { checkAt: null } });
  }

  private async scheduleCheck(taskId: string): Promise<void> {
    await this.db.query(
      `INSERT INTO blob_owners VALUES ($1, ${RECHECK}) ON CONFLICT (task_id) DO UPDATE SET check_at = excluded.check_at`,
      [taskId],
    );
  }
}

async function* orUnavailable(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* chunks;
  } catch (error) {
    unavailable(error);
  }
}

function unavailable(cause: unknown): never {
  throw new BlotterError('unavailable', 'The file store is unavailable or out of space. Retry in a moment.', { cause });
}

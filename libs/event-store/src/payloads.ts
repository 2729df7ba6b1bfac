import { Batcher, FREE_BYTES, pace } from '@blotter/async';
import type { Database } from '@blotter/db';
import { bytesOf, taskNotFound, type Payload, type Piece } from '@blotter/tasks';
import { DamagedTask, opening } from './damaged-task';
import { openPayload } from './rows';

// The driver buffers each row whole, and twice over as hex, so a large payload comes in slices.
const SLICE_BYTES = 256 * 1024;
const MAX_BATCH_BYTES = 1_000_000;

interface Wanted {
  taskId: string;
  pieces: readonly Piece[];
}

/** Fetches payloads by their pieces. Small reads share a statement, and never wait behind a large one. */
export class Payloads {
  private readonly small = new Batcher<Wanted, Buffer[][]>({
    flush: (wanted) => this.readSlices(wanted),
    weightOf: ({ pieces }) => bytesOf(pieces) / MAX_BATCH_BYTES,
  });

  constructor(private readonly db: Database) {}

  async read(taskId: string, key: Buffer, pieces: readonly Piece[]): Promise<Record<number, Payload>> {
    const wanted = { taskId, pieces };
    const bytes = bytesOf(pieces);
    const slices = bytes <= FREE_BYTES ? await this.small.add(wanted) : (await this.readSlices([wanted]))[0]!;
    if (slices.some(({ length }) => length === 0)) throw await this.causeOfLoss(taskId);
    await pace(bytes);
    const payloads: Record<number, Payload> = {};
    pieces.forEach(({ version }, index) => {
      const sealed = Buffer.concat(slices[index]!.splice(0));
      payloads[version] = opening(taskId, () => openPayload(taskId, version, key, sealed)) as Payload;
    });
    // The reader goes on to serialize them.
    await pace(bytes);
    return payloads;
  }

  /** For each of `wanted`, the slices of each of its pieces. */
  private async readSlices(wanted: Wanted[]): Promise<Buffer[][][]> {
    const places = wanted.flatMap(({ taskId, pieces }) => pieces.map(({ version }) => ({ taskId, version })));
    const rows = await this.db.query<{ place: number; number: number; slice: Buffer }>(
      `SELECT place::int - 1 AS place, number, substring(sealed FROM number * $3 + 1 FOR $3) AS slice
       FROM unnest($1::uuid[], $2::int[]) WITH ORDINALITY w(task_id, version, place),
         LATERAL (SELECT sealed FROM task_payloads p WHERE p.task_id = w.task_id AND p.version = w.version LIMIT 1) p,
         generate_series(0, (octet_length(sealed) - 1) / $3::int) number`,
      [places.map(({ taskId }) => taskId), places.map(({ version }) => version), SLICE_BYTES],
    );
    const slices = places.map((): Buffer[] => []);
    for (const { place, number, slice } of rows) slices[place]![number] = slice;
    return wanted.map(({ pieces }) => slices.splice(0, pieces.length));
  }

  private async causeOfLoss(taskId: string): Promise<Error> {
    const keys = await this.db.query('SELECT FROM task_keys WHERE task_id = $1', [taskId]);
    return keys.length > 0 ? new DamagedTask(taskId) : taskNotFound();
  }
}

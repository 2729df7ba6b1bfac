import type { Database, Query } from '@blotter/db';
import { readLog } from '@blotter/event-store';
import type { KeyObject } from 'node:crypto';
import { ChainCheck, Tampering, type Head } from './chain-check';
import { headPages } from './export';
import { readLines } from './lines';
import { openSeal, type Signed } from './seals';

const CHECKPOINTS_PER_PAGE = 20;

export interface Verified {
  streams: number;
  events: number;
  /** Events that no checkpoint covers yet, whose removal from the end of a stream would not show. */
  uncovered: number;
}

/** Checks every chain, payload and head, and the stored checkpoints, in one snapshot. `kept` is a checkpoint from elsewhere. */
export async function verifyDatabase(db: Database, key: KeyObject, kept?: AsyncIterable<string>): Promise<Verified> {
  const steps = db.snapshot(async function* (query) {
    const counts = await checkStreams(query);
    for await (const line of kept ? readLines(kept, key) : [])
      if ('seal' in line) await checkHeads(query, line.seal.heads ?? []);
    yield { ...counts, uncovered: counts.events - (await checkCheckpoints(query, key)) };
  });
  let verified: Verified | undefined;
  for await (verified of steps);
  return verified!;
}

async function checkStreams(query: Query): Promise<Omit<Verified, 'uncovered'>> {
  const counts = { streams: 0, events: 0 };
  const log = readLog(query, 'all', 'digest');
  const read = async () => {
    const next = await log.next();
    return next.done ? undefined : next.value;
  };
  const headless = (stream: string) => Tampering.at(stream, 1, 'has no head row');

  let row = await read();
  for await (const heads of headPages(query, {})) {
    for (const head of heads) {
      if (row && row.stream < head[0]) throw headless(row.stream);
      const check = new ChainCheck(head[0]);
      let firstWithoutPayload: number | undefined;
      for (; row?.stream === check.stream; row = await read(), counts.events++) {
        const { version, type, digest } = check.add(row.body, row.hash);
        if (row.version !== version) throw Tampering.at(check.stream, version, 'is stored under another version');
        if (row.payload && row.payload !== digest)
          throw Tampering.at(check.stream, version, 'has a payload that does not match its digest');
        if (digest && !row.payload) firstWithoutPayload ??= version;
        if (type === 'task.purged') firstWithoutPayload = undefined;
      }
      check.end(head);
      if (firstWithoutPayload)
        throw Tampering.at(check.stream, firstWithoutPayload, 'has lost its payload, though no purge is recorded');
      counts.streams++;
    }
  }
  if (row) throw headless(row.stream);
  return counts;
}

/** Gives the number of events that they cover. */
async function checkCheckpoints(query: Query, key: KeyObject): Promise<number> {
  type Row = Signed & { number: number };
  for (let previous: Row | undefined, page: Row[]; ;) {
    page = await query<Row>('SELECT * FROM checkpoints WHERE number > $1 ORDER BY number LIMIT $2', [
      previous?.number ?? 0,
      CHECKPOINTS_PER_PAGE,
    ]);
    if (page.length === 0) break;
    for (const row of page) {
      await checkHeads(query, openSeal(key, previous, row, `Checkpoint ${row.number}`).heads ?? []);
      previous = row;
    }
  }
  const [covered] = await query<{ events: string | null }>(
    `SELECT sum(version) AS events FROM (
       SELECT max((head->>1)::int) AS version FROM checkpoints, json_array_elements(body::json->'heads') head GROUP BY head->>0) latest`,
  );
  return Number(covered!.events);
}

/** Each signed head must still be an event of its stream. Its hash then vouches for all events before it. */
async function checkHeads(query: Query, heads: Head[]): Promise<void> {
  const [bad] = await query<{ stream: string; version: number; latest: number }>(
    `SELECT stream, version, (SELECT coalesce(max(version), 0) FROM task_events WHERE stream_id = stream) AS latest
     FROM unnest($1::uuid[], $2::int[], $3::text[]) h(stream, version, hash)
     WHERE decode(hash, 'hex') IS DISTINCT FROM (SELECT hash FROM task_events WHERE stream_id = stream AND version = h.version) LIMIT 1`,
    [0, 1, 2].map((column) => heads.map((head) => head[column])),
  );
  if (!bad) return;
  const { stream, version, latest } = bad;
  if (latest >= version) throw Tampering.at(stream, version, 'does not match a checkpoint: the stream was rewritten');
  throw Tampering.at(
    stream,
    latest + 1,
    `is missing: a checkpoint shows that the stream was ${latest > 0 ? 'cut' : 'deleted'}`,
  );
}

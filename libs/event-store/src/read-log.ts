import type { Query } from '@blotter/db';

const ROWS_PER_PAGE = 2000;
const ROWS_WITH_PAYLOADS_PER_PAGE = 200;
const PAYLOAD_BYTES_PER_PAGE = 4_000_000;

export interface LogRow {
  stream: string;
  version: number;
  body: string;
  hash: string;
  /** In hex: the sealed payload or its digest, whichever was asked for. */
  payload: string | null;
}

const PAYLOADS = {
  none: 'NULL',
  digest: `(SELECT encode(sha256(sealed), 'hex') FROM task_payloads WHERE task_id = e.stream_id AND version = e.version)`,
  sealed: `(SELECT encode(sealed, 'hex') FROM task_payloads WHERE task_id = e.stream_id AND version = e.version)`,
};

const PAGE = `SELECT * FROM task_events
  WHERE ($1::uuid[] IS NULL OR stream_id = ANY ($1)) AND ($2::uuid IS NULL OR (stream_id, version) > ($2, $3::int))
  ORDER BY stream_id, version LIMIT $4`;

// It ends with the payload that passes the bound.
const PAGE_OF_BOUNDED_BYTES = `SELECT * FROM (
  SELECT *, sum((SELECT octet_length(sealed) FROM task_payloads WHERE task_id = e.stream_id AND version = e.version))
    OVER (ORDER BY stream_id, version ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS bytes_before
  FROM (${PAGE}) e) e WHERE coalesce(bytes_before, 0) < ${PAYLOAD_BYTES_PER_PAGE}`;

/** The stored events of some streams, or of all, by stream and version, a page at a time. It needs no head row. */
export async function* readLog(
  query: Query,
  streams: string[] | 'all',
  payloads: keyof typeof PAYLOADS = 'none',
): AsyncGenerator<LogRow> {
  const limit = payloads === 'sealed' ? ROWS_WITH_PAYLOADS_PER_PAGE : ROWS_PER_PAGE;
  let last: LogRow | undefined;
  for (let more = true; more;) {
    // Only the streams that are left, so that a page does not pass over those already read.
    const left: string[] | undefined =
      streams === 'all' ? undefined : streams.filter((stream) => stream >= (last?.stream ?? ''));
    const rows: LogRow[] = await query<LogRow>(
      `SELECT stream_id AS stream, version, body, encode(hash, 'hex') AS hash, ${PAYLOADS[payloads]} AS payload
       FROM (${payloads === 'sealed' ? PAGE_OF_BOUNDED_BYTES : PAGE}) e
       ORDER BY stream_id, version`,
      [left, last?.stream, last?.version, limit],
    );
    yield* rows;
    [last, more] = [rows.at(-1), payloads === 'sealed' ? rows.length > 0 : rows.length === limit];
  }
}

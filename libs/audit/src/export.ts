import type { Keyring } from '@blotter/crypto';
import type { Database, Query } from '@blotter/db';
import { readLog } from '@blotter/event-store';
import { createPublicKey, type KeyObject } from 'node:crypto';
import type { Head } from './chain-check';
import { eventLine, sealLine } from './lines';
import { HEADS_PER_SEAL, signSeal, type Manifest, type Signed } from './seals';

const CHUNK_CHARS = 64_000;

/** A stream with any event between `from` and `to` is exported whole, since a chain is checked from its start. */
export interface ExportFilter {
  organizationId?: string;
  taskId?: string;
  from?: string;
  to?: string;
}

export const publicKeyOf = (keyring: Keyring): KeyObject => createPublicKey(keyring.signingKey('audit'));

/** The matching streams as of one moment, with no content. */
export const exportLines = (db: Database, keyring: Keyring, filter: ExportFilter): AsyncGenerator<string> =>
  db.snapshot((query) => lines(query, keyring.signingKey('audit'), 'export', filter));

/** Every head as of one moment, to be kept where the database's owner cannot change it. */
export const checkpointLines = (db: Database, keyring: Keyring): AsyncGenerator<string> =>
  db.snapshot((query) => lines(query, keyring.signingKey('audit'), 'checkpoint', {}));

async function* lines(
  query: Query,
  key: KeyObject,
  kind: Manifest['kind'],
  filter: ExportFilter,
): AsyncGenerator<string> {
  const manifest = { kind, filter, streams: 0, events: 0 };
  let seal: Signed | undefined;
  for await (const heads of headPages(query, filter)) {
    manifest.streams += heads.length;
    manifest.events += heads.reduce((sum, [, version]) => sum + version, 0);
    let chunk = sealLine((seal = signSeal(key, seal, { heads })));
    for await (const { body, hash } of kind === 'export'
      ? readLog(
          query,
          heads.map(([stream]) => stream),
        )
      : []) {
      chunk += eventLine(body, hash);
      if (chunk.length < CHUNK_CHARS) continue;
      yield chunk;
      chunk = '';
    }
    yield chunk;
  }
  yield sealLine(signSeal(key, seal, { manifest }));
}

export async function* headPages(
  query: Query,
  { organizationId, taskId, from, to }: ExportFilter,
): AsyncGenerator<Head[]> {
  for (let after: string | undefined; ;) {
    const rows = await query<{ head: Head }>(
      `SELECT json_build_array(id, version, encode(hash, 'hex')) AS head FROM stream_heads h
       WHERE ($1::uuid IS NULL OR id > $1) AND ($2::uuid IS NULL OR organization_id = $2) AND ($3::uuid IS NULL OR id = $3)
         AND (coalesce($4::text, $5::text) IS NULL OR EXISTS (
           SELECT FROM task_events WHERE stream_id = h.id
             AND body::json->>'at' COLLATE "C" BETWEEN coalesce($4, '0') AND coalesce($5, ':') OFFSET 0))
       ORDER BY id LIMIT $6`,
      [after, organizationId, taskId, from, to, HEADS_PER_SEAL],
    );
    if (rows.length === 0) return;
    yield rows.map(({ head }) => head);
    after = rows.at(-1)!.head[0];
  }
}

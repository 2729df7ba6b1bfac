import type { Keyring } from '@blotter/crypto';
import type { Database } from '@blotter/db';
import type { Head } from './chain-check';
import { signSeal, type Signed } from './seals';

const CHECKPOINT_LOCK = 0x7365616c;
const COMMITS_PER_CHECKPOINT = 200;

/** Signs and stores the heads that changed since the last checkpoint. Tells whether more are waiting. */
export function storeCheckpoint(db: Database, keyring: Keyring): Promise<boolean> {
  return db.transaction(async (query) => {
    await query('SELECT pg_advisory_xact_lock($1)', [CHECKPOINT_LOCK]);
    const commits = await query<{ ids: string[] }>(
      'DELETE FROM changed_streams WHERE id = ANY (ARRAY(SELECT id FROM changed_streams ORDER BY id LIMIT $1)) RETURNING stream_ids AS ids',
      [COMMITS_PER_CHECKPOINT],
    );
    if (commits.length === 0) return false;
    const rows = await query<{ head: Head }>(
      `SELECT json_build_array(id, version, encode(hash, 'hex')) AS head FROM stream_heads WHERE id = ANY ($1) ORDER BY id`,
      [[...new Set(commits.flatMap(({ ids }) => ids))]],
    );
    const [previous] = await query<Signed & { number: number }>(
      'SELECT * FROM checkpoints ORDER BY number DESC LIMIT 1',
    );
    const { body, signature } = signSeal(keyring.signingKey('audit'), previous, {
      heads: rows.map(({ head }) => head),
    });
    await query('INSERT INTO checkpoints VALUES ($1, $2, $3)', [(previous?.number ?? 0) + 1, body, signature]);
    return commits.length === COMMITS_PER_CHECKPOINT;
  });
}

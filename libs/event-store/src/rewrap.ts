import type { MasterKey } from '@blotter/crypto';
import { binaryArray, type Database } from '@blotter/db';

const KEYS_PER_PAGE = 1000;

const TABLES = [
  { table: 'task_keys', column: 'task_id', type: 'uuid' },
  // Last, because these are what a start checks the master key against.
  { table: 'installation_keys', column: 'name', type: 'text' },
];

/**
 * Wraps every key anew under the master key's first secret, and can be broken off and run again. Gives their number,
 * and the tasks whose key is damaged, which no secret opens and which are left as they were.
 */
export async function rewrapKeys(db: Database, master: MasterKey): Promise<{ count: number; damaged: string[] }> {
  const damaged: string[] = [];
  let count = 0;
  for (const { table, column, type } of TABLES) {
    for (let names: string[] = []; ; count += names.length) {
      const rows = await db.query<{ name: string; wrapped: Buffer }>(
        `SELECT ${column} AS name, wrapped FROM ${table} WHERE $1::${type} IS NULL OR ${column} > $1 ORDER BY 1 LIMIT $2`,
        [names.at(-1), KEYS_PER_PAGE],
      );
      names = rows.map(({ name }) => name);
      if (names.length === 0) break;
      const rewrapped = binaryArray('bytea', rows, ({ name, wrapped }) => {
        try {
          return master.wrap(name, master.unwrap(name, wrapped));
        } catch (error) {
          if (table !== 'task_keys') throw error;
          damaged.push(name);
          return wrapped;
        }
      });
      await db.transaction(async (query) => {
        // A purge locks heads in this order before it deletes keys, so doing the same rules out a deadlock.
        if (table === 'task_keys')
          await query('SELECT FROM stream_heads WHERE id = ANY ($1) ORDER BY id FOR SHARE', [names]);
        await query(
          `UPDATE ${table} SET wrapped = fresh FROM unnest($1::${type}[], $2::bytea[]) n(key, fresh) WHERE ${column} = key AND ${column} = ANY ($1)`,
          [names, rewrapped],
        );
      });
    }
  }
  return { count: count - damaged.length, damaged };
}

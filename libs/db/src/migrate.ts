import { installationFile } from '@blotter/config';
import { newId, sha256 } from '@blotter/crypto';
import { invalid } from '@blotter/errors';
import { readdirSync, readFileSync } from 'node:fs';
import { escapeIdentifier, type Pool, type PoolClient } from 'pg';
import type { SessionPool } from './session-pool';

// Prisma's own table and lock, so that its CLI agrees with us and the installed product does not need it.
const PRISMA_LOCK = 72707369;
const CREATE_LEDGER = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
  migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`;

interface Migration {
  name: string;
  sql: string;
}

/** Applies the missing migrations, all or none, and returns their names. Apps that start together take turns. */
export async function migrate(pool: SessionPool): Promise<string[]> {
  const client = await pool.connect();
  try {
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${PRISMA_LOCK})`);
    // Even with IF NOT EXISTS, creating a schema needs a right that the schema's owner may lack.
    if (pool.wantedSchema && (await client.query('SELECT WHERE current_schema() IS NULL')).rowCount)
      await client.query(`CREATE SCHEMA ${escapeIdentifier(pool.wantedSchema)}`);
    await client.query(CREATE_LEDGER);
    const pending = await pendingMigrations(client);
    for (const { name, sql } of pending) {
      await client.query(sql);
      await client.query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, now(), 1)`,
        [newId(), sha256(sql), name],
      );
    }
    await client.query('COMMIT');
    return pending.map(({ name }) => name);
  } finally {
    // Closing the connection rolls back what a failure left open.
    client.release(true);
  }
}

export async function pendingMigrations(database: Pool | PoolClient): Promise<Migration[]> {
  const { rows } = await database.query<{ name: string; checksum: string }>(
    'SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL',
  );
  const shipped = shippedMigrations();
  for (const { name, checksum } of rows) {
    const known = shipped.find((migration) => migration.name === name);
    if (!known)
      throw invalid(`A newer Blotter applied the migration ${name} to this database. Upgrade this installation.`);
    if (sha256(known.sql) !== checksum)
      throw invalid(`The migration ${name} differs from the one applied to this database.`);
  }
  return shipped.filter(({ name }) => !rows.some((row) => row.name === name));
}

function shippedMigrations(): Migration[] {
  return readdirSync(installationFile('prisma/migrations'), { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() ? entry.name : []))
    .sort()
    .map((name) => ({ name, sql: readFileSync(installationFile('prisma/migrations', name, 'migration.sql'), 'utf8') }));
}

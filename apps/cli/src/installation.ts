import { loadSettings, type Settings } from '@blotter/config';
import type { Keyring } from '@blotter/crypto';
import { connect, Database, migrate, openKeyring, reach } from '@blotter/db';
import { hasCode, invalid } from '@blotter/errors';
import { PrivateServers } from '@blotter/local-servers';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const UNDEFINED_TABLE = '42P01';

/** Who the log names for what is done from the command line. */
export const CLI_ACTOR = 'cli';

export interface Installation {
  settings: Settings;
  db: Database;
  keyring: Keyring;
  /** Whether the private servers run for this command alone, so that no app is using them. */
  alone: boolean;
  /** The migrations that opening it applied. */
  migrated: string[];
}

/** Runs a command beside a live server, or on private servers that are started for as long as it takes. */
export async function withInstallation<T>(
  work: (installation: Installation) => Promise<T>,
  { readOnly = false } = {},
): Promise<T> {
  const settings = loadSettings();
  const notSetUp = invalid(
    'Blotter is not set up there. Check BLOTTER_DATA_DIR or BLOTTER_DATABASE_URL, or run `blotter start`.',
  );
  if (readOnly && !settings.databaseUrl && !existsSync(join(settings.dataDir, 'postgres'))) throw notSetUp;
  const servers = await PrivateServers.open(settings);
  const db = new Database(connect(settings));
  try {
    await reach(db.pool);
    const migrated = readOnly ? [] : await migrate(db.pool);
    return await work({
      settings,
      db,
      keyring: await openKeyring(db.pool, settings),
      alone: servers?.isOwner ?? false,
      migrated,
    });
  } catch (error) {
    throw hasCode(error, UNDEFINED_TABLE) ? notSetUp : error;
  } finally {
    await db.close();
    await servers?.close();
  }
}

import { loadSettings, type Settings } from '@blotter/config';
import type { Keyring } from '@blotter/crypto';
import { connect, Database, migrate, openKeyring, reach } from '@blotter/db';
import { PrivateServers } from '@blotter/local-servers';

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
  } finally {
    await db.close();
    await servers?.close();
  }
}

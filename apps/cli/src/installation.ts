import { loadSettings, type Settings } from '@blotter/config';
import type { Keyring } from '@blotter/crypto';
import { connect, Database, isOutage, migrate, openKeyring } from '@blotter/db';
import { codeOf, invalid, messageOf } from '@blotter/errors';
import { PrivateServers } from '@blotter/local-servers';
import { setTimeout as sleep } from 'node:timers/promises';

/** Who the log names for what is done from the command line. */
export const CLI_ACTOR = 'cli';

const CONNECT_PATIENCE_MS = 10_000;

export interface Installation {
  settings: Settings;
  db: Database;
  keyring: Keyring;
  /** Whether the private servers run for this command alone, so that no app is using them. */
  alone?: boolean;
  /** The migrations that opening it applied. */
  migrated: string[];
}

/** The private servers, unless the settings name others. */
export const openServers = (settings: Settings) => (settings.databaseUrl ? undefined : PrivateServers.open(settings));

/** Opens the database on servers that are running, and closes it after the work. */
export async function withDatabase<T>(
  settings: Settings,
  work: (installation: Installation) => Promise<T>,
  { readOnly = false } = {},
): Promise<T> {
  const db = new Database(connect(settings));
  try {
    await reach(db);
    const migrated = readOnly ? [] : await migrate(db.pool);
    return await work({ settings, db, keyring: await openKeyring(db.pool, settings), migrated });
  } finally {
    await db.close();
  }
}

/** Runs a command beside a live server, or on private servers that are started for as long as it takes. */
export async function withInstallation<T>(
  work: (installation: Installation) => Promise<T>,
  options?: { readOnly: boolean },
): Promise<T> {
  const settings = loadSettings();
  const servers = await openServers(settings);
  try {
    return await withDatabase(settings, (installation) => work({ ...installation, alone: servers?.isOwner }), options);
  } finally {
    await servers?.close();
  }
}

/** A database that starts together with the apps gets a moment. */
async function reach(db: Database): Promise<void> {
  for (const deadline = Date.now() + CONNECT_PATIENCE_MS; ; await sleep(100)) {
    try {
      return void (await db.pool.query('SELECT'));
    } catch (error) {
      if (isOutage(error) && Date.now() < deadline) continue;
      throw invalid(`PostgreSQL cannot be reached: ${messageOf(error) || codeOf(error)}. Check BLOTTER_DATABASE_URL.`);
    }
  }
}

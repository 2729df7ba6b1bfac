import { logError, privateSockets, type Settings } from '@blotter/config';
import { Keyring, loadMasterKey } from '@blotter/crypto';
import { BlotterError, codeOf, invalid, messageOf } from '@blotter/errors';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool } from 'pg';
import { SessionPool } from './session-pool';

const CONNECT_PATIENCE_MS = 10_000;

export function connect(settings: Settings): SessionPool {
  const address = settings.databaseUrl
    ? { connectionString: settings.databaseUrl }
    : { host: privateSockets(settings.dataDir).folder, port: 5432, user: 'blotter', database: 'postgres', ssl: false };
  const schema = new URLSearchParams(settings.databaseUrl?.split('?')[1]).get('schema') || undefined;
  const pool = new SessionPool({ ...address, max: 10, connectionTimeoutMillis: 5000, keepAlive: true }, schema);
  const onError = (error: Error) => logError('A database connection broke', error);
  // A connection that breaks with no listener ends the process, whether it is idle or in use.
  return pool.on('error', onError).on('connect', (client) => client.on('error', onError));
}

/** A database that starts together with the apps gets a moment. */
export async function reach(pool: Pool): Promise<void> {
  for (const deadline = Date.now() + CONNECT_PATIENCE_MS; ; await sleep(100)) {
    try {
      return void (await pool.query('SELECT'));
    } catch (error) {
      if (isOutage(error) && Date.now() < deadline) continue;
      throw invalid(`PostgreSQL cannot be reached: ${messageOf(error) || codeOf(error)}. Check BLOTTER_DATABASE_URL.`);
    }
  }
}

export function openKeyring(pool: Pool, settings: Settings): Promise<Keyring> {
  return Keyring.open(loadMasterKey(settings), async (proposed) => {
    // Otherwise a role that may only read could not audit.
    if (proposed.length > 0)
      await pool.query(
        'INSERT INTO installation_keys SELECT * FROM unnest($1::text[], $2::bytea[]) ON CONFLICT DO NOTHING',
        [proposed.map(({ name }) => name), proposed.map(({ wrapped }) => wrapped)],
      );
    return (await pool.query<{ name: string; wrapped: Buffer }>('SELECT name, wrapped FROM installation_keys')).rows;
  });
}

const OUTAGE_CODES = [
  // The network's.
  /^E(CONN\w+|\w+UNREACH)$/,
  /^E(NOENT|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN|NOSPC)$/,
  // SQLSTATE for connection, resources, shutdown and I/O, and for a read-only replica.
  /^(08|53|57|58)\w{3}$/,
  /^25006$/,
  // Prisma's own.
  /^P(10\d\d|2024|2028|2037)$/,
];
// The driver and Prisma give these no code.
const OUTAGE_PHRASES = [
  'connection terminated',
  'timeout exceeded when trying to connect',
  'query read timeout',
  'not queryable',
  'reach database server',
  'closed the connection',
  'the database system is',
  'terminating connection',
];
// Prisma only quotes the code of a raw query's failure.
const QUOTED_CODE = /Code: `(\w{5})`/;

/** Whether the database was out of reach or out of room, so that the same call may succeed later. */
export function isOutage(error: unknown): boolean {
  if (error instanceof BlotterError) return error.code === 'unavailable';
  const message = error instanceof Error ? error.message : '';
  const isOutageCode = (code = '') => OUTAGE_CODES.some((pattern) => pattern.test(code));
  if (isOutageCode(codeOf(error)) || isOutageCode(QUOTED_CODE.exec(message)?.[1])) return true;
  return OUTAGE_PHRASES.some((phrase) => message.toLowerCase().includes(phrase));
}

export function translateOutage(error: unknown): unknown {
  if (error instanceof BlotterError || !isOutage(error)) return error;
  const message =
    'The database is unavailable, read-only or out of space. Retry in a moment; a send is safe to repeat with the same messageId.';
  return new BlotterError('unavailable', message, { cause: error });
}

import { Loop } from '@blotter/async';
import { log, logError, privateSockets, type Settings } from '@blotter/config';
import { sha256, type Keyring } from '@blotter/crypto';
import type { Database } from '@blotter/db';
import { BlotterError, codeOf, hasCode, invalid, messageOf } from '@blotter/errors';
import type { OnApplicationShutdown } from '@nestjs/common';
import { Redis, type RedisOptions } from 'ioredis';
import { isIP } from 'node:net';

const PULSE_MS = 1000;
/** A connection that owes an answer for this long is taken for lost, and made anew. */
export const SILENCE_MS = 4000;

const isDemoted = (error: unknown) => /\b(READONLY|UNBLOCKED)\b/.test(messageOf(error));
const isTurnedAway = (error: unknown) => /^(WRONGPASS|NOAUTH|NOPERM)\b/.test(messageOf(error));

/** This process's connections to Redis, which holds only ids and counts and may be wiped at any time. */
export class RedisLink implements OnApplicationShutdown {
  private readonly connections: Redis[] = [];
  private pulse?: Loop;
  private refusal?: unknown;
  /** Fails fast in an outage. */
  readonly client: Redis;
  /** Whether Redis took the latest write. */
  isUp = true;

  private constructor(
    private readonly settings: Settings,
    /** Begins every key, so that installations can share a server. */
    readonly prefix: string,
  ) {
    this.client = this.connect({ maxRetriesPerRequest: 0, commandTimeout: SILENCE_MS + 1000 })
      .on('error', (error) => isTurnedAway(error) && (this.refusal = error))
      .on('ready', () => (this.refusal = undefined));
  }

  /** Refuses a Redis that turns us away. One that is only out of order may yet come back. */
  static async open(settings: Settings, db: Database, keyring: Keyring): Promise<RedisLink> {
    const link = new RedisLink(settings, `blotter-${keyring.installationId}-${await copyOf(db)}`);
    try {
      await link.check();
    } catch (error) {
      if (hasCode(error, 'invalid')) {
        await link.onApplicationShutdown();
        throw error;
      }
    }
    link.pulse = new Loop(
      PULSE_MS,
      () => link.beat(),
      (error) => logError('Redis could not be watched', error),
    );
    return link;
  }

  /** A connection of its own, which by default waits out an outage. */
  connect(options: RedisOptions = {}): Redis {
    const { redisUrl, dataDir } = this.settings;
    const redis = new Redis(redisUrl ?? privateSockets(dataDir).redis, {
      maxRetriesPerRequest: null,
      retryStrategy: () => 250,
      connectTimeout: SILENCE_MS,
      socketTimeout: SILENCE_MS,
      // After a failover the address leads to the new primary, while an open connection stays with the old one.
      reconnectOnError: isDemoted,
      ...tlsOf(redisUrl),
      ...options,
    });
    this.connections.push(redis.on('error', (error) => logError('Redis is out of reach', error)));
    return redis;
  }

  /** Tries a write, since a replica and a full server still answer reads. The error names the cause. */
  async check(): Promise<void> {
    try {
      await this.client.set(`${this.prefix}:pulse`, 1, 'EX', 10);
    } catch (error) {
      throw faultOf(this.refusal ?? error);
    }
  }

  async onApplicationShutdown(): Promise<void> {
    const stopped = this.pulse?.stop();
    for (const redis of this.connections) redis.disconnect();
    await stopped;
  }

  private async beat(): Promise<void> {
    const others = this.connections.filter((redis) => redis !== this.client && redis.status === 'ready');
    // A subscriber sends nothing, and so would never notice that its connection is lost.
    for (const redis of others) redis.ping().catch(() => undefined);
    try {
      await this.check();
      if (!this.isUp) log.info('Redis is back');
      this.isUp = true;
    } catch (error) {
      if (this.client.status === 'end') return;
      if (this.isUp) log.error(`${messageOf(error)} Meanwhile workers find their work in the database.`);
      this.isUp = false;
      if (isDemoted((error as Error).cause)) for (const redis of others) redis.disconnect(true);
    }
  }
}

/** Tells a database from a copy of it that was restored from a dump, which has the same keys but other tasks. */
async function copyOf(db: Database): Promise<string> {
  const [place] = await db.query(
    `SELECT oid, 'task_events'::regclass::oid AS log FROM pg_database WHERE datname = current_database()`,
  );
  const cluster = await db.query('SELECT system_identifier FROM pg_control_system()').catch((error: unknown) => {
    // Some hosts withhold the function, or lack it.
    if (['42501', '42883', '0A000'].includes(codeOf(error) ?? '')) return [];
    throw error;
  });
  return sha256(JSON.stringify([place, cluster])).slice(0, 8);
}

/** Hosted servers share addresses, and are told apart by the name in the handshake. */
function tlsOf(redisUrl: string | undefined): RedisOptions {
  if (!redisUrl?.startsWith('rediss:')) return {};
  const { hostname } = new URL(redisUrl);
  return { tls: isIP(hostname.replace(/^\[|\]$/g, '')) ? {} : { servername: hostname } };
}

function faultOf(cause: unknown): BlotterError {
  if (isTurnedAway(cause))
    return invalid('Redis refuses the user name or password, or lets that user not write. Check BLOTTER_REDIS_URL.');
  const fault = isDemoted(cause)
    ? 'is a read-only replica (READONLY). Point BLOTTER_REDIS_URL at the primary'
    : /^OOM\b/.test(messageOf(cause))
      ? 'is out of memory. Raise its maxmemory, or empty it'
      : `takes no write (${/^[A-Z]{4,}\b/.exec(messageOf(cause))?.[0] ?? codeOf(cause) ?? 'no answer'})`;
  return new BlotterError('unavailable', `Redis ${fault}.`, { cause });
}

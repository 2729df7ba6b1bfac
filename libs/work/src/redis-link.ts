import { logError, privateSockets, Settings } from '@blotter/config';
import { Keyring } from '@blotter/crypto';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Redis, type RedisOptions } from 'ioredis';

/** This process's connections to Redis, which holds only ids and counts and may be wiped at any time. */
@Injectable()
export class RedisLink implements OnApplicationShutdown {
  private readonly connections: Redis[] = [];
  /** Begins every key, so that installations can share a server. */
  readonly prefix: string;
  /** Fails fast in an outage. */
  readonly client: Redis;

  constructor(
    private readonly settings: Settings,
    keyring: Keyring,
  ) {
    this.prefix = `blotter-${keyring.installationId}`;
    this.client = this.connect({ maxRetriesPerRequest: 0, commandTimeout: 5000 });
  }

  /** A connection of its own, which by default waits out an outage. */
  connect(options: RedisOptions = {}): Redis {
    const address = this.settings.redisUrl ?? privateSockets(this.settings.dataDir).redis;
    const redis = new Redis(address, { maxRetriesPerRequest: null, retryStrategy: () => 250, ...options });
    this.connections.push(redis.on('error', (error) => logError('Redis is out of reach', error)));
    return redis;
  }

  onApplicationShutdown(): void {
    for (const redis of this.connections) redis.disconnect();
  }
}

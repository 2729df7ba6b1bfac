import type { Settings } from '@blotter/config';
import { masterKeyFile, newSecret, writeMasterKeyFile } from '@blotter/crypto';
import { hasCode, invalid } from '@blotter/errors';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { prepareDataFolder, type DataFolder } from './data-folder';
import { postgresProgram, redisProgram } from './server-programs';
import { eventually, isListening } from './sockets';
import { Supervised } from './supervised';

const RECOVERY_ATTEMPTS = 10;

/** The PostgreSQL and Redis of a data folder. One process runs them, and others join it. */
export class PrivateServers {
  private readonly running: Supervised[] = [];

  private constructor(private readonly lock?: Server) {}

  /** False when another process runs the servers. */
  get isOwner(): boolean {
    return this.lock !== undefined;
  }

  /** Starts the servers, or waits for the process that has already started them. Nothing, if the settings name others. */
  static async open(settings: Settings): Promise<PrivateServers | undefined> {
    if (settings.databaseUrl) return undefined;
    const folder = prepareDataFolder(settings.dataDir);
    const servers = new PrivateServers(await takeLock(folder.sockets.supervisor));
    try {
      await (servers.isOwner ? servers.start(folder, settings) : join(folder));
      return servers;
    } catch (error) {
      await servers.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.running.map((server) => server.stop()));
    this.lock?.close();
  }

  private async start(folder: DataFolder, settings: Settings): Promise<void> {
    // A key is only made along with a new database: a new one would open nothing in an old one.
    if (!settings.masterKey?.length && !existsSync(masterKeyFile(settings)) && !existsSync(folder.cluster)) {
      writeMasterKeyFile(settings, [newSecret()]);
    }
    const [postgres, redis] = [new Supervised(postgresProgram(folder)), new Supervised(redisProgram(folder))];
    this.running.push(postgres, redis);
    await Promise.all([startWithPatience(postgres), redis.start()]);
  }
}

/** The backends of a killed PostgreSQL take a moment to go, and a new one will not start until they have. */
async function startWithPatience(server: Supervised): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await server.start();
    } catch (error) {
      if (attempt === RECOVERY_ATTEMPTS || !/shared memory block.*still in use/.test(String(error))) throw error;
      await sleep(500);
    }
  }
}

/** A listening socket is a lock that ends with its process, however that ends. */
async function takeLock(path: string): Promise<Server | undefined> {
  if (await isListening(path)) return undefined;
  rmSync(path, { force: true });
  const lock = createServer((socket) => socket.destroy());
  try {
    await once(lock.listen(path), 'listening');
    return lock;
  } catch (error) {
    if (hasCode(error, 'EADDRINUSE')) return undefined;
    throw error;
  }
}

async function join({ root, sockets }: DataFolder): Promise<void> {
  const answer = async () => (await isListening(sockets.postgres)) && (await isListening(sockets.redis));
  if (!(await eventually(120_000, answer)))
    throw invalid(`Another process holds ${root}, but its servers do not answer.`);
}

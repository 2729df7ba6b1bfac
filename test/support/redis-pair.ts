import { Redis } from 'ioredis';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findRedis } from '../../libs/local-servers/src/binaries';
import { freePort } from './installation';
import { Process } from './process';
import { startRelay } from './relay';

async function startRedis(folder) {
  const port = await freePort();
  const settings = { port, bind: '127.0.0.1', dir: folder, dbfilename: `${port}.rdb`, save: '' };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const process = await new Process(findRedis(), args).printed(/Ready to accept/i);
  return { port, process, client: new Redis(port, '127.0.0.1').on('error', () => undefined) };
}

/** Two Redis servers behind one address, as a hosted service has them. `settings` point an installation's apps there. */
export async function startRedisPair(installation) {
  const servers = [await startRedis(installation.folder), await startRedis(installation.folder)];
  const address = () => ({ host: '127.0.0.1', port: servers[0].port });
  const relay = await startRelay(address());
  const follow = () => servers[1].client.replicaof('127.0.0.1', servers[0].port);
  await follow();
  return {
    relay,
    settings: {
      DATABASE_URL: installation.databaseUrl,
      REDIS_URL: `redis://127.0.0.1:${relay.port}`,
      MASTER_KEY: readFileSync(join(installation.dataDir, 'master.key'), 'utf8').trim(),
    },
    get primary() {
      return servers[0].client;
    },
    /** The servers change roles, and the address follows. Open connections stay with what is now the replica. */
    async failOver() {
      servers.reverse();
      await servers[0].client.replicaof('NO', 'ONE');
      await follow();
      relay.target = address();
    },
    async close() {
      relay.close();
      for (const { client } of servers) client.disconnect();
      await Promise.all(servers.map(({ process }) => process.kill()));
    },
  };
}

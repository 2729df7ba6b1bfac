import { hash } from 'node:crypto';
import { join } from 'node:path';

// A socket's path ends at 103 bytes on macOS, and the longest name in the folder takes 19.
const MAX_FOLDER_BYTES = 80;

export interface PrivateSockets {
  folder: string;
  postgres: string;
  redis: string;
  supervisor: string;
}

/** Where the private servers of a data folder listen. */
export function privateSockets(dataDir: string): PrivateSockets {
  const inside = join(dataDir, 'run');
  // PostgreSQL reads its socket folder as a list, so the path must be a plain one.
  const fits = Buffer.byteLength(inside) <= MAX_FOLDER_BYTES && !/[,"]/.test(inside);
  const folder = fits ? inside : `/tmp/blotter-${hash('sha256', dataDir).slice(0, 24)}`;
  return {
    folder,
    postgres: join(folder, '.s.PGSQL.5432'),
    redis: join(folder, 'redis.sock'),
    supervisor: join(folder, 'supervisor.sock'),
  };
}

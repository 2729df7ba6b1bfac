import { privateSockets, type PrivateSockets } from '@blotter/config';
import { invalid } from '@blotter/errors';
import { spawnSync } from 'node:child_process';
import { chmodSync, chownSync, existsSync, lstatSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

export interface DataFolder {
  root: string;
  cluster: string;
  sockets: PrivateSockets;
  /** Whom the servers run as, when this process is root. */
  user?: { uid: number; gid: number };
}

/** Makes the folders. Only the servers' user can reach the sockets, which is what keeps other local users out. */
export function prepareDataFolder(root: string): DataFolder {
  const servers = join(root, 'postgres');
  const folder = { root, cluster: join(servers, 'data'), sockets: privateSockets(root), user: serverUser(servers) };
  const { user } = folder;
  mkdirSync(root, { recursive: true, mode: 0o711 });
  if (user) chmodSync(root, statSync(root).mode | 0o011);

  for (const path of [servers, folder.sockets.folder]) {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const stats = lstatSync(path);
    // Under /tmp, someone else could have made it first.
    if (!path.startsWith(root) && (!stats.isDirectory() || ![process.getuid?.(), user?.uid].includes(stats.uid))) {
      throw invalid(`${path} belongs to another user. Remove it, or choose a shorter BLOTTER_DATA_DIR.`);
    }
    chmodSync(path, 0o700);
    if (user) chownSync(path, user.uid, user.gid);
  }
  if (user && spawnSync('test', ['-w', servers], { ...user, cwd: '/' }).status !== 0) {
    throw invalid(
      `PostgreSQL does not run as root, and its user cannot enter the folders above ${root}. Choose a BLOTTER_DATA_DIR such as /var/lib/blotter.`,
    );
  }
  return folder;
}

function serverUser(serversFolder: string): DataFolder['user'] {
  if (process.getuid?.() !== 0) return undefined;
  const owner = existsSync(serversFolder) ? statSync(serversFolder) : undefined;
  if (owner?.uid) return { uid: owner.uid, gid: owner.gid };
  for (const name of ['postgres', 'nobody']) {
    const [uid, gid] = ['-u', '-g'].map((flag) => parseInt(spawnSync('id', [flag, name], { encoding: 'utf8' }).stdout));
    if (uid && gid) return { uid, gid };
  }
  throw invalid(
    'PostgreSQL does not run as root, and this machine has no user "postgres" or "nobody". Run Blotter as another user.',
  );
}

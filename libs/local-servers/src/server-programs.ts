import { invalid } from '@blotter/errors';
import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { findPostgres, findRedis } from './binaries';
import type { DataFolder } from './data-folder';
import { eventually, isListening } from './sockets';
import type { Program } from './supervised';

const ORPHAN_PATIENCE_MS = 60_000;
const ENVIRONMENT = { PATH: process.env.PATH, TZ: process.env.TZ, LC_ALL: 'C' };

const POSTGRES_SETTINGS = {
  listen_addresses: '',
  port: 5432,
  max_wal_size: '2GB',
  autovacuum_naptime: '10s',
  jit: 'off',
  // A failed statement's details can quote its values.
  log_error_verbosity: 'terse',
  log_min_error_statement: 'panic',
  log_checkpoints: 'off',
};

export function postgresProgram(folder: DataFolder): Program {
  const { cluster, sockets } = folder;
  const versionFile = join(cluster, 'PG_VERSION');
  const bin = findPostgres(existsSync(versionFile) ? parseInt(readFileSync(versionFile, 'utf8')) : undefined);
  if (!existsSync(versionFile)) createCluster(bin, folder);
  const pidFile = join(cluster, 'postmaster.pid');
  const status = () => (existsSync(pidFile) ? readFileSync(pidFile, 'utf8').split('\n') : []);
  const settings = Object.entries({ ...POSTGRES_SETTINGS, unix_socket_directories: sockets.folder });

  return {
    ...server('postgres', folder),
    stopSignal: 'SIGINT',
    async launch() {
      // A killed supervisor leaves its server running. While the socket answers, the file's process id is that server's.
      if (await isListening(sockets.postgres)) {
        process.kill(parseInt(status()[0]!), 'SIGINT');
        await eventually(
          ORPHAN_PATIENCE_MS,
          async () => !(await isListening(sockets.postgres)) && !existsSync(pidFile),
        );
      }
      // After a crash these may name an unrelated process. PostgreSQL still refuses to start beside old backends.
      if (!(await isListening(sockets.postgres)))
        for (const lock of [pidFile, `${sockets.postgres}.lock`]) rmSync(lock, { force: true });
      return launch('postgres', folder, join(bin, 'postgres'), [
        '-D',
        cluster,
        ...settings.map(([name, value]) => `--${name}=${value}`),
      ]);
    },
    ready: (_child, exited) => eventually(Infinity, () => exited.aborted || status()[7]?.trim() === 'ready'),
  };
}

export function redisProgram(folder: DataFolder): Program {
  const program = findRedis();
  const socket = folder.sockets.redis;
  return {
    ...server('redis', folder),
    stopSignal: 'SIGTERM',
    async launch() {
      if (await isListening(socket)) {
        connect(socket)
          .on('error', () => undefined)
          .end('SHUTDOWN NOSAVE\r\n');
        await eventually(ORPHAN_PATIENCE_MS, async () => !(await isListening(socket)));
      }
      // It saves nothing: the database knows all that is owed.
      const settings = {
        port: '0',
        unixsocket: socket,
        unixsocketperm: '700',
        save: '',
        dir: folder.sockets.folder,
        loglevel: 'warning',
      };
      return launch(
        'redis',
        folder,
        program,
        Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]),
      );
    },
    ready: (_child, exited) => eventually(Infinity, async () => exited.aborted || (await isListening(socket))),
  };
}

/** Made beside its place and then moved there, so that a first start that is killed leaves no half-made cluster. */
function createCluster(bin: string, { cluster, user }: DataFolder): void {
  const staging = `${cluster}.new`;
  rmSync(staging, { recursive: true, force: true });
  const options = [
    '--username=blotter',
    '--auth-local=trust',
    '--auth-host=reject',
    '--encoding=UTF8',
    '--locale=C',
    '--data-checksums',
  ];
  const { status, stderr, error } = spawnSync(join(bin, 'initdb'), ['-D', staging, ...options], {
    ...user,
    cwd: '/',
    env: ENVIRONMENT,
    encoding: 'utf8',
  });
  if (status !== 0) throw invalid(`initdb could not make the database in ${cluster}:\n${error?.message ?? stderr}`);
  renameSync(staging, cluster);
}

const logOf = (name: string, { root }: DataFolder) => join(root, `${name}.log`);

function server(name: string, folder: DataFolder) {
  const lastLines = () => readFileSync(logOf(name, folder), 'utf8').trim().split('\n').slice(-5).join('\n');
  return {
    name,
    stopTimeoutMs: 60_000,
    failure: () => invalid(`The private ${name} did not start. ${logOf(name, folder)} ends:\n${lastLines()}`),
  };
}

function launch(name: string, folder: DataFolder, program: string, args: string[]): ChildProcess {
  const log = openSync(logOf(name, folder), 'a', 0o600);
  // In a group of its own, so that Ctrl-C does not stop it before the apps have drained.
  const child = spawn(program, args, {
    ...folder.user,
    cwd: '/',
    env: ENVIRONMENT,
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  return child;
}

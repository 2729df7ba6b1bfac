import { Redis } from 'ioredis';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import pg from 'pg';
import { findPostgres } from '../../libs/local-servers/src/binaries';
import { Client } from './client';
import { Process } from './process';

export const ROOT = resolve(__dirname, '../..');
export const CLI = join(ROOT, 'dist/apps/cli/src/main.js');
export const API_KEY = 'blt_test-key-with-every-scope-0123456789';
/** The zone of every app and database in the tests, so that none can rely on UTC. */
const FAR_FROM_UTC = 'Pacific/Chatham';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A folder that the servers' user can enter, with a path short enough for sockets. */
export function scratchFolder() {
  const folder = mkdtempSync('/tmp/blotter-test-');
  chmodSync(folder, 0o755);
  return folder;
}

export const postgresProgram = (name) => join(findPostgres(), name);

export const cleanEnvironment = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(BLOTTER_|SOLAR_|NODE_OPTIONS)/.test(name)));

/** A data folder, and the built `blotter` command run against it. Settings are named without `BLOTTER_`. */
export class Installation {
  folder = scratchFolder();
  dataDir = join(this.folder, 'data');
  processes = [];
  pool;
  settings;

  constructor(settings = {}) {
    this.settings = { DATA_DIR: this.dataDir, BOOTSTRAP_KEY: API_KEY, DRAIN_SECONDS: 1, ...settings };
  }

  /** With servers that outlive its apps. */
  static async withServers(settings?) {
    const installation = new Installation(settings);
    await installation.holdServers();
    return installation;
  }

  holdServers() {
    return this.node([join(__dirname, 'hold-servers.mjs')]).printed(/running/);
  }

  /** `blotter start`, once it is ready. It has a `client` for its gateway. */
  async start(apps = [], settings = {}) {
    const port = settings.PORT ?? this.settings.PORT ?? (await freePort());
    const started = this.node([CLI, 'start', ...apps], { PORT: port, ...settings });
    await started.printed(apps.length === 0 || apps.includes('gateway') ? /curl / : /"Ready"/);
    const url = `http://127.0.0.1:${port}`;
    return Object.assign(started, { url, port, client: new Client(url, API_KEY) });
  }

  async cli(args, { input = '', settings = {} } = {}) {
    const run = this.node([CLI, ...args], settings);
    run.child.stdin.end(input);
    return { code: await run.exited, stdout: run.stdout, stderr: run.stderr };
  }

  async json(...args) {
    const { code, stdout, stderr } = await this.cli([...args, '--json']);
    if (code !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  node(args, settings = {}) {
    const variables = Object.entries({ ...this.settings, ...settings }).map(([name, value]) => [
      name.startsWith('NODE_') ? name : `BLOTTER_${name}`,
      String(value),
    ]);
    const started = new Process(process.execPath, args, {
      cwd: ROOT,
      env: { ...cleanEnvironment(), TZ: FAR_FROM_UTC, ...Object.fromEntries(variables) },
    });
    this.processes.push(started);
    return started;
  }

  get databaseUrl() {
    return `postgresql://blotter@localhost/postgres?host=${join(this.dataDir, 'run')}`;
  }

  get postgresPid() {
    return parseInt(readFileSync(join(this.dataDir, 'postgres/data/postmaster.pid'), 'utf8'));
  }

  async sql(text, values?) {
    this.pool ??= new pg.Pool({ connectionString: this.databaseUrl }).on('error', () => undefined);
    return (await this.pool.query(text, values)).rows;
  }

  async redis(work) {
    const redis = new Redis(join(this.dataDir, 'run/redis.sock')).on('error', () => undefined);
    return work(redis).finally(() => redis.disconnect());
  }

  wipeRedis() {
    return this.redis((redis) => redis.flushall());
  }

  /** A task's events, straight from the log. */
  async events(taskId) {
    const rows = await this.sql('SELECT body FROM task_events WHERE stream_id = $1 ORDER BY version', [taskId]);
    return rows.map(({ body }) => JSON.parse(body));
  }

  get logs() {
    return this.processes.map(({ output }) => output).join('');
  }

  async remove() {
    await this.pool?.end();
    // The oldest process runs the servers.
    const [first, ...others] = this.processes.filter(({ running }) => running);
    await Promise.all(others.map((started) => started.stop('SIGTERM')));
    await first?.stop('SIGTERM');
    rmSync(this.folder, { recursive: true, force: true });
  }
}

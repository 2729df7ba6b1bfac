import { invalid } from '@blotter/errors';
import envPaths from 'env-paths';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

const MIN_POSTGRES = 14;
const DEFAULT_POSTGRES = 17;

const isRoot = process.getuid?.() === 0;
// Root's own cache is in a home that the servers' user cannot enter.
const CACHE = isRoot ? '/var/cache/blotter' : envPaths('blotter', { suffix: '' }).cache;

interface Packages {
  label: string;
  conda: string;
  apt: string;
  brew: string;
}

/** The folder with `postgres` and `initdb`: of this major version if one is given, installed if need be. */
export function findPostgres(major?: number): string {
  const wanted = major ?? DEFAULT_POSTGRES;
  const packages = {
    label: `PostgreSQL ${major ?? `${MIN_POSTGRES} or later`}`,
    conda: `postgresql=${wanted}`,
    apt: major ? `postgresql-${major}` : 'postgresql',
    brew: `postgresql@${wanted}`,
  };
  return findOrInstall(packages, () =>
    servers('postgres')
      .map((path) => dirname(realpathSync(path)))
      .find((folder) => {
        if (!existsSync(join(folder, 'initdb'))) return false;
        const found = parseInt(
          /\d+/.exec(spawnSync(join(folder, 'postgres'), ['--version'], { encoding: 'utf8' }).stdout ?? '')?.[0] ?? '0',
        );
        return major ? found === major : found >= MIN_POSTGRES;
      }),
  );
}

export function findRedis(): string {
  const packages = { label: 'Valkey or Redis', conda: 'valkey-server=9', apt: 'redis-server', brew: 'valkey' };
  // Not resolved: the name that it is called by decides what Debian's build does.
  return findOrInstall(packages, () => [...servers('valkey-server'), ...servers('redis-server')][0]);
}

function findOrInstall(packages: Packages, find: () => string | undefined): string {
  const found = find() ?? (install(packages) ? find() : undefined);
  if (found) return found;
  throw invalid(
    `${packages.label} is needed and could not be installed. Install it (\`apt-get install ${packages.apt}\` or \`brew install ${packages.brew}\`), ` +
      'or set BLOTTER_DATABASE_URL and BLOTTER_REDIS_URL to servers of your own.',
  );
}

// The servers' user could not run what is in root's home.
const servers = (name: string): string[] =>
  onPath(name).filter((path) => !(isRoot && realpathSync(path).startsWith('/root/')));

function onPath(name: string): string[] {
  const under = (parent: string, pattern: RegExp) =>
    existsSync(parent)
      ? readdirSync(parent)
          .filter((entry) => pattern.test(entry))
          .reverse()
          .map((entry) => join(parent, entry, 'bin'))
      : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...under('/usr/lib/postgresql', /^\d+$/),
    ...under('/usr', /^pgsql-/),
    ...['/opt/homebrew/opt', '/usr/local/opt'].flatMap((parent) => under(parent, /^(postgresql|valkey|redis)/)),
    ...under(CACHE, /^[a-z]/),
  ];
  return folders.map((folder) => join(folder, name)).filter((path) => existsSync(path));
}

function install({ label, conda, apt, brew }: Packages): boolean {
  const has = (program: string) => onPath(program).length > 0;
  const run = (program: string, ...args: string[]) => {
    console.error(`${label} is missing. Installing it: ${program} ${args.join(' ')}`);
    return (
      spawnSync(program, args, { stdio: ['inherit', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } })
        .status === 0
    );
  };
  const asRoot = (program: string, ...args: string[]) =>
    isRoot ? run(program, ...args) : run('sudo', program, ...args);
  return (
    (has('micromamba') && installWithMicromamba(conda, run)) ||
    (has('brew') && !isRoot && run('brew', 'install', brew)) ||
    (has('apt-get') &&
      (isRoot || process.stdin.isTTY) &&
      asRoot('apt-get', 'update') &&
      asRoot('apt-get', 'install', '-y', apt))
  );
}

/** Installs out of sight and then links into place, so that no other start finds half an installation. */
function installWithMicromamba(spec: string, run: (program: string, ...args: string[]) => boolean): boolean {
  const name = spec.replace('=', '-');
  const staging = join(CACHE, `.${name}-${process.pid}`);
  mkdirSync(CACHE, { recursive: true, mode: 0o755 });
  const options = [
    '--yes',
    '--quiet',
    '--root-prefix',
    `${staging}.root`,
    '--prefix',
    staging,
    '--override-channels',
    '--channel',
    'conda-forge',
  ];
  const installed = run('micromamba', 'create', ...options, spec);
  rmSync(`${staging}.root`, { recursive: true, force: true });
  if (!installed) {
    rmSync(staging, { recursive: true, force: true });
    return false;
  }
  symlinkSync(staging, `${staging}.link`);
  renameSync(`${staging}.link`, join(CACHE, name));
  return true;
}

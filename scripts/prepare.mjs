// Installs what is missing and builds what is stale. It has no dependencies, because it runs before there are any.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// Prisma's generator needs no schema engine, but downloads one unless it is pointed at some executable.
const env = { ...process.env, CHECKPOINT_DISABLE: '1', PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };

function run(command, ...args) {
  // Standard output stays clean for `npm pack --json`.
  const { status } = spawnSync(command, args, { env, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function isInstalled() {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  return Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies }).every((name) => {
    const manifest = `node_modules/${name}/package.json`;
    const wanted = packages[`node_modules/${name}`].version;
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === wanted;
  });
}

const filesIn = (...folders) =>
  folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => `${folder}/${path}`))
    .filter((path) => /\.(m?ts|tsx|css|html|svg|json)$/.test(path) && !/\.spec\.ts$|\/(generated|assets)\//.test(path));

function buildIfStale(name, sources, build) {
  const hash = createHash('sha256');
  for (const path of ['package-lock.json', 'tsconfig.json', ...sources.sort()]) {
    hash.update(path).update(readFileSync(path));
  }
  const [stamp, digest] = [`dist/.${name}-digest`, hash.digest('hex')];
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  console.error(`Building the ${name}...`);
  build();
  writeFileSync(stamp, digest);
}

if (!isInstalled()) {
  console.error('Installing dependencies...');
  run('npm', 'ci', '--global=false', '--dry-run=false', '--include=dev', '--ignore-scripts', '--loglevel=error');
}

const serverSources = filesIn('apps', 'libs').filter(
  (path) => path.endsWith('.ts') && !path.startsWith('apps/console/'),
);
buildIfStale('server', ['prisma/schema.prisma', ...serverSources], () => {
  run('node_modules/.bin/prisma', 'generate', '--no-hints');
  run('node_modules/.bin/nest', 'build');
  chmodSync('dist/apps/cli/src/main.js', 0o755);
});

// These come after, since Nest empties dist. Most of each OCR package is a model that is not used, so only the
// smaller one is shipped.
buildIfStale('ocr', [], () => {
  for (const model of readdirSync('node_modules/@tesseract.js-data'))
    cpSync(`node_modules/@tesseract.js-data/${model}/4.0.0_best_int`, 'dist/ocr', { recursive: true });
});

buildIfStale('faces', [], () => {
  cpSync('node_modules/@mediapipe/face_detection/face_detection_full_range.tflite', 'dist/models/faces.tflite');
});

buildIfStale('console', filesIn('apps/console', 'libs/policy', 'libs/tasks'), () => {
  run('node_modules/.bin/vite', 'build', 'apps/console', '--logLevel=warn');
});

// The command on whole datasets: distinct stand-ins, a long pipe, and a folder on one core and on two.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createReplacer } from '../libs/pii/src';

const CLI = join(__dirname, '../dist/apps/cli/src/main.js');

/** Every line holds values that no other does, which is the worst case for memory. */
function logLines(first, count) {
  return Array.from({ length: count }, (_, at) => {
    const n = first + at;
    const time = new Date(1.7e12 + n * 37).toISOString();
    const address = `10.${(n >> 16) & 255}.${(n >> 8) & 255}.${n & 255}`;
    return `${time} INFO request finished method=GET path=/api/orders status=200 took=${n % 900}ms client=${address} email=user${n}@example.com\n`;
  }).join('');
}

export function standIns() {
  const replacer = createReplacer({ action: 'synthesize' }, Buffer.from('a key for the benchmark'));
  const values = { ID_NUMBER: (n) => String(n + 1), EMAIL_ADDRESS: (n) => `user${n}@example.com` };
  for (const [type, valueOf] of Object.entries(values)) {
    const distinct = new Set();
    for (let n = 0; n < 1e6; n++) distinct.add(replacer.replace(type, valueOf(n)));
    console.log(`${type}: 1000000 values get ${distinct.size} stand-ins`);
  }
}

/** It reads the peak from /proc, so it needs Linux. */
export async function pipe() {
  const total = Number(process.env.MEGABYTES ?? 1000) * 1e6;
  const child = spawn(process.execPath, [CLI, 'redact'], { stdio: ['pipe', 'ignore', 'inherit'] });
  const started = Date.now();
  for (let [line, sent, shown] = [0, 0, 0]; sent < total; line += 5000) {
    const lines = logLines(line, 5000);
    sent += lines.length;
    if (!child.stdin.write(lines)) await once(child.stdin, 'drain');
    if (sent < shown + total / 10 && sent < total) continue;
    shown += total / 10;
    const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) * 1024;
    console.log(
      `${Math.round(sent / 1e6)} MB in ${Math.round((Date.now() - started) / 1000)} s, peak ${Math.round(peak / 1e6)} MB`,
    );
  }
  child.stdin.end();
  if ((await once(child, 'exit'))[0] !== 0) throw new Error('The command failed.');
}

/** It pins the command with `taskset`, so it needs Linux. One job alone would still collect its garbage on a second core. */
export function folder() {
  const root = mkdtempSync(join(tmpdir(), 'blotter-bench-'));
  try {
    mkdirSync(join(root, 'in'));
    for (let file = 0; file < 100; file++) writeFileSync(join(root, `in/${file}.log`), logLines(file * 1500, 1500));
    const [one, two] = ['0', '0,1'].map((cores) => {
      const started = Date.now();
      const args = ['-c', cores, process.execPath, CLI, 'redact', join(root, 'in'), '--out', join(root, cores)];
      const { status, stderr } = spawnSync('taskset', args, { encoding: 'utf8' });
      if (status !== 0) throw new Error(stderr);
      return (Date.now() - started) / 1000;
    });
    console.log(`100 logs, 20 MB: ${one} s on one core, ${two} s on two, ${(one / two).toFixed(2)} times as fast`);
  } finally {
    rmSync(root, { recursive: true });
  }
}

// Blotter with default settings, as a peer of compare.mjs. Each text is a task of its own.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const { detect, loadModel } = createRequire(import.meta.url)('../../dist/libs/pii/src');
loadModel();
const loadSeconds = process.uptime();

const sets = JSON.parse(readFileSync(0, 'utf8'));
const cpuSeconds = [];
let found;
for (let pass = 0; pass < 2; pass++) {
  const before = process.cpuUsage();
  found = sets.map((texts) => texts.map((text) => detect(text)));
  const { user, system } = process.cpuUsage(before);
  cpuSeconds.push((user + system) / 1e6);
}
const megabytes = process.resourceUsage().maxRSS / 1024;
console.log(JSON.stringify({ loadSeconds, cpuSeconds, megabytes, found }));

// Blotter with default settings, as a peer of compare.mjs. Each text is a task of its own.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const { detect, loadModel } = createRequire(import.meta.url)('../../dist/libs/pii/src');
loadModel();
const loadSeconds = process.uptime();

const { warmUp, sets } = JSON.parse(readFileSync(0, 'utf8'));
for (const text of warmUp) detect(text, { unreadable: 'allow' });

const found = [];
const cpuSeconds = [0, 1].map(() =>
  sets.map(({ texts }, index) => {
    const before = process.cpuUsage();
    found[index] = texts.map((text) => detect(text));
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1e6;
  }),
);
const megabytes = process.resourceUsage().maxRSS / 1024;
console.log(JSON.stringify({ loadSeconds, cpuSeconds, megabytes, found }));

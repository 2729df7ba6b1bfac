// Blotter with default settings, as a peer of compare.mjs. Each text is a task of its own, and no text is seen before.
import { readFileSync } from 'node:fs';

const { detect, loadModel } = await import('../../dist/libs/pii/src/index.js');
loadModel();
const loadSeconds = process.uptime();

const sets = JSON.parse(readFileSync(0, 'utf8'));
const before = process.cpuUsage();
const found = sets.map((texts) => texts.map((text) => detect(text)));
const { user, system } = process.cpuUsage(before);
const megabytes = process.resourceUsage().maxRSS / 1024;
console.log(JSON.stringify({ loadSeconds, cpuSeconds: (user + system) / 1e6, megabytes, found }));

// Redacts files with the built libraries and prints what that took. The first file only warms the process up.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { closeDocuments, collectGarbageEarly, redactDocument } from '../../dist/libs/documents/src/index.js';
import { createReplacer, createScanner } from '../../dist/libs/pii/src/index.js';
import { TokenCollector } from '../../dist/libs/redaction/src/token-file.js';

async function redact(path) {
  const tokens = new TokenCollector();
  const input = { name: basename(path), bytes: readFileSync(path) };
  const { counts } = await redactDocument(input, {
    scanner: createScanner({}),
    replacer: createReplacer({}, Buffer.from('key'), tokens),
  });
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

const [warmUp, ...paths] = process.argv.slice(2);
collectGarbageEarly();
await redact(warmUp);
const [cpu, started] = [process.cpuUsage(), performance.now()];
let found = 0;
for (const path of paths) found += await redact(path);
const { user, system } = process.cpuUsage(cpu);
const seconds = (performance.now() - started) / 1000;
console.log(
  JSON.stringify({
    seconds,
    cpuSeconds: (user + system) / 1e6,
    megabytes: process.resourceUsage().maxRSS / 1024,
    found,
  }),
);
await closeDocuments();

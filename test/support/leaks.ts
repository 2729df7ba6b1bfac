import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A value in clear, in hex, in UTF-16, escaped for a URL, and in base64 at each of its three alignments. */
function formsOf(value) {
  const bytes = Buffer.from(value);
  const base64 = [0, 1, 2].map((shift) => bytes.subarray(shift).toString('base64').slice(0, -4));
  const texts = [
    value,
    bytes.toString('hex'),
    bytes.toString('hex').toUpperCase(),
    encodeURIComponent(value),
    ...base64,
  ];
  return [...texts.map((text) => Buffer.from(text)), Buffer.from(value, 'utf16le')];
}

export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? join(entry.parentPath, entry.name) : [],
  );
}

/** Records every command that Redis gets, since jobs are gone from it when they are done. */
export async function leakFinder(installation) {
  let commands = '';
  const monitor = await installation.redis((redis) => redis.monitor());
  monitor.on('error', () => undefined).on('monitor', (_time, args) => (commands += args.join(' ')));

  /** The places that hold one of the values. */
  async function find(values) {
    const forms = values.flatMap(formsOf);
    const holds = (content) => forms.some((form) => Buffer.from(content).includes(form));
    const places = [];
    for (const { tablename } of await installation.sql(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`)) {
      if (holds(JSON.stringify(await installation.sql(`SELECT t::text FROM ${tablename} t`)))) places.push('database');
    }
    await installation.sql('CHECKPOINT');
    if (filesUnder(installation.dataDir).some((path) => holds(readIfThere(path)))) places.push('data folder');
    if (holds(commands)) places.push('redis');
    if (holds(installation.logs)) places.push('logs');
    return places;
  }
  return { find, close: () => monitor.disconnect() };
}

function readIfThere(path) {
  try {
    return readFileSync(path);
  } catch {
    return '';
  }
}

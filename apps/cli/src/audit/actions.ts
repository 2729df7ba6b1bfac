import {
  AuditTrail,
  checkpointLines,
  exportLines,
  parseExportFilter,
  parseMoment,
  publicKeyOf,
  replayJson,
  storeCheckpoint,
  verifyDatabase,
  verifyExport,
} from '@blotter/audit';
import { invalid, messageOf } from '@blotter/errors';
import { createPublicKey, type KeyObject } from 'node:crypto';
import { open, readFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { withInstallation, type Installation } from '../installation';

const reading = <T>(work: (installation: Installation) => Promise<T>) => withInstallation(work, { readOnly: true });

const print = (lines: AsyncIterable<string>) => pipeline(lines, process.stdout, { end: false });

export async function replay(task: string, options: { version?: string; at?: string }): Promise<void> {
  const moment = parseMoment(options);
  // A read of content would have to be recorded, and this command writes nothing.
  const past = await reading(({ db, keyring }) => new AuditTrail(db, keyring).replay(task, moment, { content: false }));
  console.log(JSON.stringify(replayJson(past), undefined, 2));
}

export function printExport({
  org,
  task,
  from,
  to,
}: {
  org?: string;
  task?: string;
  from?: string;
  to?: string;
}): Promise<void> {
  const filter = parseExportFilter({ organizationId: org, taskId: task, from, to });
  return reading(({ db, keyring }) => print(exportLines(db, keyring, filter)));
}

export function printCheckpoint(): Promise<void> {
  return withInstallation(async ({ db, keyring }) => {
    while (await storeCheckpoint(db, keyring));
    await print(checkpointLines(db, keyring));
  });
}

export async function printPublicKey(): Promise<void> {
  process.stdout.write((await ownKey()).export({ type: 'spki', format: 'pem' }));
}

export async function verify(
  file: string | undefined,
  options: { publicKey?: string; checkpoint?: string },
): Promise<void> {
  const given = options.publicKey === undefined ? undefined : await readKey(options.publicKey);
  const kept = options.checkpoint === undefined ? undefined : linesOf(options.checkpoint);
  if (file !== undefined) {
    if (kept)
      throw invalid('--checkpoint checks the database. An export carries its own signed heads, so leave it out.');
    const { events, streams, filter } = await verifyExport(linesOf(file), given ?? (await ownKey()));
    return console.log(
      `Verified ${events} events in ${streams} streams, exported with the filter ${JSON.stringify(filter)}.`,
    );
  }
  const { events, streams, uncovered } = await reading(({ db, keyring }) =>
    verifyDatabase(db, given ?? publicKeyOf(keyring), kept),
  );
  console.log(`Verified ${events} events in ${streams} streams. No checkpoint covers ${uncovered} events yet.`);
}

const ownKey = () => reading(({ keyring }) => Promise.resolve(publicKeyOf(keyring)));

async function readKey(path: string): Promise<KeyObject> {
  try {
    return createPublicKey(await readFile(path));
  } catch (error) {
    throw invalid(`${path} is not a public key as \`blotter audit public-key\` prints it: ${messageOf(error)}`);
  }
}

async function* linesOf(path: string): AsyncGenerator<string> {
  yield* (await open(path)).readLines();
}

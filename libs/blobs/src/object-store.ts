import type { Settings } from '@blotter/config';
import { newId, type Keyring } from '@blotter/crypto';
import type { Database } from '@blotter/db';
import { invalid, messageOf } from '@blotter/errors';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

/** Named objects in folders one level deep. It is only ever given ciphertext. */
export abstract class ObjectStore {
  abstract put(folder: string, name: string, chunks: Buffer[]): Promise<void>;
  /** Nothing, if there is no such object. */
  abstract get(folder: string, name: string): Promise<AsyncIterable<Buffer> | undefined>;
  abstract list(folder: string): Promise<string[]>;
  abstract remove(folder: string, names: string[]): Promise<void>;
}

const MARKERS = 'installations';

/** The store that the settings name, once it is seen to be the one that the rest of the fleet uses. */
export async function openStore(settings: Settings, db: Database, keyring: Keyring): Promise<ObjectStore> {
  const store = await connect(settings);
  const isMarked = async () => (await store.list(MARKERS)).includes(keyring.installationId);
  const chosen = await db.query(`SELECT FROM installation_facts WHERE name = 'file-store'`);
  if (chosen.length === 0) {
    // The first app marks its store before it commits, and any other that starts with it waits for that commit.
    await db.prisma.$transaction(
      async (tx) => {
        const data = { name: 'file-store', value: 'marked' };
        const { count } = await tx.installationFact.createMany({ data, skipDuplicates: true });
        if (count > 0) await mark(store, keyring);
      },
      { timeout: 30_000 },
    );
  }
  if (await isMarked()) return store;
  throw invalid(
    `${settings.s3Url ? 'The bucket in BLOTTER_S3_URL' : join(settings.dataDir, 'files')} is not this installation's file store. ` +
      'Give every app the same BLOTTER_S3_URL or BLOTTER_DATA_DIR. If you moved the store on purpose, run `blotter files adopt`.',
  );
}

/** Rejects unless the store takes, gives back and removes a file. */
export async function checkStore(store: ObjectStore): Promise<void> {
  const [folder, name] = [`probe-${newId()}`, 'probe'];
  try {
    await store.put(folder, name, [Buffer.from(name)]);
    await buffer((await store.get(folder, name))!);
    await store.remove(folder, [name]);
  } catch (error) {
    throw invalid(`It must allow writing, reading and deleting, but: ${messageOf(error)}`);
  }
}

/** Declares the store that the settings name to be the installation's. */
export async function adoptStore(settings: Settings, keyring: Keyring): Promise<void> {
  await mark(await connect(settings), keyring);
}

const mark = (store: ObjectStore, keyring: Keyring) =>
  store.put(MARKERS, keyring.installationId, [Buffer.from('blotter\n')]);

async function connect({ s3Url, dataDir }: Settings): Promise<ObjectStore> {
  if (s3Url) return new (await import('./s3-store.js')).S3Store(new URL(s3Url));
  return new (await import('./disk-store.js')).DiskStore(join(dataDir, 'files'));
}

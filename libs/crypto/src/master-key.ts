import type { Settings } from '@blotter/config';
import { invalid } from '@blotter/errors';
import { createSecretKey, hkdfSync, type KeyObject } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { open, seal } from './primitives';

/** Wraps every other key. It holds several secrets during a rotation: the first wraps, and any may unwrap. */
export class MasterKey {
  private readonly keys: KeyObject[];

  constructor(readonly secrets: readonly string[]) {
    this.keys = secrets.map((secret) =>
      createSecretKey(Buffer.from(hkdfSync('sha256', secret, '', 'blotter master key', 32))),
    );
  }

  wrap(name: string, key: Buffer): Buffer {
    return seal(this.keys[0]!, name, key);
  }

  unwrap(name: string, wrapped: Uint8Array): Buffer {
    for (const key of this.keys) {
      try {
        return open(key, name, wrapped);
      } catch {
        // Wrapped under one of the others.
      }
    }
    throw invalid(
      'The master key does not open this database. Set BLOTTER_MASTER_KEY to the key that it was made with.',
    );
  }
}

export const masterKeyFile = ({ dataDir }: Settings): string => join(dataDir, 'master.key');

export function loadMasterKey(settings: Settings): MasterKey {
  if (settings.masterKey?.length) return new MasterKey(settings.masterKey);
  const file = masterKeyFile(settings);
  if (!existsSync(file)) throw invalid(`There is no master key: restore ${file}, or set BLOTTER_MASTER_KEY.`);
  return new MasterKey(readFileSync(file, 'utf8').trim().split(','));
}

export function writeMasterKeyFile(settings: Settings, secrets: readonly string[]): void {
  const file = masterKeyFile(settings);
  writeFileSync(`${file}.new`, `${secrets.join(',')}\n`, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
  // Keys are about to be wrapped under it, so the new name must outlast a power cut.
  const folder = openSync(settings.dataDir, 'r');
  fsyncSync(folder);
  closeSync(folder);
}

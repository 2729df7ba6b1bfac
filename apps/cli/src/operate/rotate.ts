import { MasterKey, masterKeyFile, newSecret, writeMasterKeyFile } from '@blotter/crypto';
import type { Database } from '@blotter/db';
import { invalid } from '@blotter/errors';
import { rewrapKeys } from '@blotter/event-store';
import { withInstallation } from '../installation';

export function rotateMasterKey(): Promise<void> {
  return withInstallation(async ({ db, keyring, settings, alone }) => {
    if (settings.masterKey) {
      if (settings.masterKey.length < 2)
        throw invalid(
          'Set BLOTTER_MASTER_KEY to "NEW,OLD" on every app and for this command. docs/operating.md has the steps.',
        );
      const count = await rewrap(db, keyring.master);
      return console.log(`Wrapped ${count} keys under the first key. The others can now be dropped.`);
    }
    if (!alone) throw invalid('Stop Blotter first: a running app would go on using the old key.');
    // The file holds both keys until all is rewrapped, so a crash in between loses nothing.
    const fresh = newSecret();
    const both = [fresh, ...keyring.master.secrets];
    writeMasterKeyFile(settings, both);
    const count = await rewrap(db, new MasterKey(both));
    writeMasterKeyFile(settings, [fresh]);
    console.log(
      `Wrapped ${count} keys under a new master key. Back up ${masterKeyFile(settings)}; older backups need the old key.`,
    );
  });
}

async function rewrap(db: Database, master: MasterKey): Promise<number> {
  const { count, damaged } = await rewrapKeys(db, master);
  if (damaged.length > 0) {
    console.error(
      `No master key given opens the keys of these tasks, which were left as they were: ${damaged.join(', ')}. ` +
        'Unless an earlier master key is missing from the list, they are damaged and can only be erased.',
    );
  }
  return count;
}

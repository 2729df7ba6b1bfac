import { MasterKey, masterKeyFile, newSecret, writeMasterKeyFile } from '@blotter/crypto';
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
      return console.log(
        `Wrapped ${await rewrapKeys(db, keyring.master)} keys under the first key. The others can now be dropped.`,
      );
    }
    if (!alone) throw invalid('Stop Blotter first: a running app would go on using the old key.');
    // The file holds both keys until all is rewrapped, so a crash in between loses nothing.
    const fresh = newSecret();
    const both = [fresh, ...keyring.master.secrets];
    writeMasterKeyFile(settings, both);
    const count = await rewrapKeys(db, new MasterKey(both));
    writeMasterKeyFile(settings, [fresh]);
    console.log(
      `Wrapped ${count} keys under a new master key. Back up ${masterKeyFile(settings)}; older backups need the old key.`,
    );
  });
}

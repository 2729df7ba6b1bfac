import { Blobs, FileLinks, ObjectStore, openStore } from '@blotter/blobs';
import { Settings } from '@blotter/config';
import { Keyring } from '@blotter/crypto';
import { connect, Database, migrate, openKeyring, reach } from '@blotter/db';
import { Egress } from '@blotter/egress';
import { Dispatcher, Engine, Waker } from '@blotter/engine';
import { EventStore, Heads, WebhookCursors } from '@blotter/event-store';
import { Directory } from '@blotter/identity';
import { Queues, Recovery, RedisLink, SkillRunner, StepRunner, Wakeups } from '@blotter/work';
import { Module, type DynamicModule, type OnApplicationShutdown, type Provider } from '@nestjs/common';
import { Probes } from './probes';

/** What must be opened, and can be refused, before an app is put together. */
export interface Core {
  settings: Settings;
  db: Database;
  keyring: Keyring;
  store: ObjectStore;
}

export async function openCore(settings: Settings): Promise<Core> {
  const db = new Database(connect(settings));
  await reach(db.pool);
  await migrate(db.pool);
  const keyring = await openKeyring(db.pool, settings);
  return { settings, db, keyring, store: await openStore(settings, db, keyring) };
}

/** The engine and its stores, which every app shares. */
@Module({})
export class CoreModule implements OnApplicationShutdown {
  constructor(private readonly db: Database) {}

  static with({ settings, db, keyring, store }: Core): DynamicModule {
    const providers: Provider[] = [
      { provide: Settings, useValue: settings },
      { provide: Database, useValue: db },
      { provide: Keyring, useValue: keyring },
      { provide: ObjectStore, useValue: store },
      { provide: Dispatcher, useExisting: Queues },
      { provide: Waker, useExisting: Wakeups },
      ...[EventStore, Heads, WebhookCursors, Engine, Directory],
      ...[RedisLink, Queues, Wakeups, StepRunner, SkillRunner, Recovery],
      ...[Blobs, FileLinks, Egress, Probes],
    ];
    return { module: CoreModule, global: true, providers, exports: providers };
  }

  onApplicationShutdown(): Promise<void> {
    return this.db.close();
  }
}

import { Blobs, FileLinks, ObjectStore, openStore } from '@blotter/blobs';
import { Settings } from '@blotter/config';
import { Keyring } from '@blotter/crypto';
import { connect, Database, migrate, openKeyring, reach } from '@blotter/db';
import { Egress } from '@blotter/egress';
import { Dispatcher, Engine, Waker } from '@blotter/engine';
import { EventStore, Heads, SharedPolicies, WebhookCursors } from '@blotter/event-store';
import { Directory, Principals } from '@blotter/identity';
import { Notebook, Queues, Recovery, RedisLink, SkillRunner, StepRunner, Wakeups } from '@blotter/work';
import { Module, type DynamicModule, type OnApplicationShutdown, type Provider } from '@nestjs/common';
import { Probes } from './probes';

/** What must be opened, and can be refused, before an app is put together. */
export interface Core {
  settings: Settings;
  db: Database;
  keyring: Keyring;
  store: ObjectStore;
  redis: RedisLink;
}

export async function openCore(settings: Settings): Promise<Core> {
  const db = new Database(connect(settings));
  await reach(db.pool);
  await migrate(db.pool);
  const keyring = await openKeyring(db.pool, settings);
  const store = await openStore(settings, db, keyring);
  return { settings, db, keyring, store, redis: await RedisLink.open(settings, db, keyring) };
}

/** The engine and its stores, which every app shares. */
@Module({})
export class CoreModule implements OnApplicationShutdown {
  constructor(private readonly db: Database) {}

  static with({ settings, db, keyring, store, redis }: Core): DynamicModule {
    const providers: Provider[] = [
      { provide: Settings, useValue: settings },
      { provide: Database, useValue: db },
      { provide: Keyring, useValue: keyring },
      { provide: ObjectStore, useValue: store },
      { provide: RedisLink, useValue: redis },
      { provide: Dispatcher, useExisting: Queues },
      { provide: Waker, useExisting: Wakeups },
      ...[EventStore, Heads, WebhookCursors, SharedPolicies, Engine, Directory, Principals],
      ...[Queues, Wakeups, StepRunner, SkillRunner, Notebook, Recovery],
      ...[Blobs, FileLinks, Egress, Probes],
    ];
    return { module: CoreModule, global: true, providers, exports: providers };
  }

  onApplicationShutdown(): Promise<void> {
    return this.db.close();
  }
}

import { FileLinks } from '@blotter/blobs';
import { Engine } from '@blotter/engine';
import { EventStore, type StoredTask } from '@blotter/event-store';
import type { Caller } from '@blotter/identity';
import {
  isLive,
  showTask,
  taskNotFound,
  type Audience,
  type Extent,
  type LiveTask,
  type ShownTask,
} from '@blotter/tasks';
import { Injectable } from '@nestjs/common';

export type OwnTask = StoredTask & { task: LiveTask };

/** What a caller may know of a task. */
@Injectable()
export class TaskAccess {
  constructor(
    private readonly store: EventStore,
    private readonly engine: Engine,
    private readonly links: FileLinks,
  ) {}

  async load(caller: Caller, id: string): Promise<OwnTask> {
    return this.own(caller, await this.store.load(id));
  }

  async reload(caller: Caller, { task, key }: OwnTask): Promise<OwnTask> {
    return this.own(caller, await this.store.load(task.id, key));
  }

  /** Another organization's task looks exactly like a missing one. */
  own(caller: Caller, stored: StoredTask | undefined): OwnTask {
    if (stored?.task.origin.organizationId !== caller.organizationId || !isLive(stored.task)) throw taskNotFound();
    return stored as OwnTask;
  }

  show(caller: Caller, task: LiveTask, extent: Extent): Promise<ShownTask> {
    return this.reveal(caller, task.id, (audience) => showTask(task, audience, extent));
  }

  /** Shows something of a task to the caller. If that takes someone else's raw values, the read is recorded first. */
  async reveal<T>(caller: Caller, taskId: string, show: (audience: Audience) => T): Promise<T> {
    let readsOthers = false;
    const shown = show(
      this.audience(
        caller,
        (owner) => owner === caller.principalId || (caller.scopes.includes('restore') && (readsOthers = true)),
      ),
    );
    if (readsOthers) await this.engine.execute(taskId, caller.principalId, { type: 'record-read' });
    return shown;
  }

  audience({ principalId }: Caller, seesRawOf: Audience['seesRawOf']): Audience {
    return { seesRawOf, linkTo: (taskId, { blobId }) => this.links.mint(taskId, blobId!, principalId) };
  }
}

import type { Room } from '@blotter/async';
import { FileLinks } from '@blotter/blobs';
import { Engine } from '@blotter/engine';
import { DamagedTask, EventStore, type LiveStoredTask, type StoredTask } from '@blotter/event-store';
import type { Caller } from '@blotter/identity';
import {
  isLive,
  piecesToShow,
  showTask,
  taskNotFound,
  type Audience,
  type Extent,
  type LiveTask,
  type Piece,
  type ShownTask,
} from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import type { Visitor } from '../access/memory';

export type OwnTask = LiveStoredTask;

/** What a caller may know of a task. */
@Injectable()
export class TaskAccess {
  constructor(
    private readonly store: EventStore,
    private readonly engine: Engine,
    private readonly links: FileLinks,
  ) {}

  async load(caller: Caller, id: string): Promise<OwnTask> {
    try {
      return this.own(caller, await this.store.load(id));
    } catch (error) {
      if (error instanceof DamagedTask) this.check(caller, await this.store.loadBare(id));
      throw error;
    }
  }

  async reload(caller: Caller, { task, key }: OwnTask): Promise<OwnTask> {
    return this.own(caller, await this.store.load(task.id, key));
  }

  /** Another organization's task looks exactly like a missing one. */
  check(caller: Caller, stored: StoredTask | undefined): StoredTask {
    if (stored?.task.origin.organizationId !== caller.organizationId || stored.task.purged) throw taskNotFound();
    return stored;
  }

  own(caller: Caller, stored: StoredTask | undefined): OwnTask {
    if (!isLive(this.check(caller, stored).task)) throw taskNotFound();
    return stored as OwnTask;
  }

  /** What it takes to show this much of a task to the caller. */
  piecesFor(caller: Caller, task: LiveTask, extent: Extent): Piece[] {
    const seesRawOf = (owner: string) => owner === caller.principalId || caller.scopes.includes('restore');
    return piecesToShow(task, this.audience(caller, seesRawOf), extent);
  }

  async show(
    caller: Visitor,
    { task, key }: OwnTask,
    extent: Extent,
    room: Pick<Room, 'take'> = caller.room,
  ): Promise<ShownTask> {
    const opened = await this.store.open({ task, key, pieces: this.piecesFor(caller, task, extent) }, room);
    return this.reveal(caller, task.id, (audience) => showTask(opened, audience, extent));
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

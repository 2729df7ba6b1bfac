import { BlotterError } from '@blotter/errors';
import { EventStore } from '@blotter/event-store';
import {
  isRunning,
  showsPayload,
  showUpdate,
  tellsSubscribers,
  type LiveTask,
  type TaskRef,
  type Update,
} from '@blotter/tasks';
import { Wakeups } from '@blotter/work';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Visitor } from '../access/memory';
import { TaskAccess, type OwnTask } from './task-access';

// How often a waiting call checks its credential, and whether the gateway is stopping.
const CHECK_MS = 2000;
const KEEP_ALIVE_MS = 14_000;

/** Follows tasks for waiting sends and streams, whichever process changes them. */
@Injectable()
export class Watcher implements OnApplicationBootstrap, OnModuleDestroy {
  private draining = false;

  constructor(
    private readonly wakeups: Wakeups,
    private readonly store: EventStore,
    private readonly access: TaskAccess,
  ) {}

  onApplicationBootstrap(): void {
    this.wakeups.listen();
  }

  onModuleDestroy(): void {
    this.draining = true;
  }

  /** The task once it meets the condition, or as it stands when the time is up. */
  async until(
    caller: Visitor,
    own: OwnTask,
    waitMs: number,
    done: (task: LiveTask) => boolean,
    signal?: AbortSignal,
  ): Promise<OwnTask> {
    const deadline = Date.now() + waitMs;
    while (!done(own.task) && Date.now() < deadline && !this.draining && !signal?.aborted) {
      const { id, version } = own.task;
      const latest = await this.wakeups.after(id, version, Math.min(CHECK_MS, deadline - Date.now()), signal);
      await caller.confirm();
      if (latest > version) own = await this.access.reload(caller, own);
    }
    return own;
  }

  /**
   * The updates after version `seen`, up to one that ends or pauses the task, with `undefined` in a long silence. It
   * holds nothing but that version, and reads on only as fast as its reader.
   */
  async *updates(
    caller: Visitor,
    task: TaskRef,
    seen: number,
    latest: number,
    signal: AbortSignal,
  ): AsyncGenerator<Update | undefined> {
    let quietSince = Date.now();
    while (!signal.aborted) {
      if (this.draining)
        throw new BlotterError('unavailable', 'This gateway is stopping. Subscribe again, with Last-Event-ID.');
      if (latest > seen) {
        for await (const event of this.store.events(task.taskId, seen, showsPayload, caller.room)) {
          seen = event.version;
          if (!tellsSubscribers(event)) continue;
          await caller.confirm();
          const update = (await this.access.reveal(caller, task.taskId, (audience) =>
            showUpdate(task, event, audience),
          ))!;
          yield update;
          if (update.kind === 'status' && !isRunning(update.status.state)) return;
          quietSince = Date.now();
        }
      }
      if (Date.now() - quietSince >= KEEP_ALIVE_MS) {
        yield undefined;
        quietSince = Date.now();
      }
      latest = await this.wakeups.after(task.taskId, seen, CHECK_MS, signal);
      await caller.confirm();
    }
  }
}

import type { Item } from '@blotter/a2a';
import { Settings } from '@blotter/config';
import { BlotterError, invalid } from '@blotter/errors';
import { SkillCatalog } from '@blotter/skills';
import { isFinal, isRunning, type LiveTask, type ShownTask } from '@blotter/tasks';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { Visitor } from '../access/memory';
import { TaskAccess, type OwnTask } from './task-access';
import { Watcher } from './watcher';

// A stream is either a bare message or a task. An operator's skill gets this long to show which.
const REPLY_GRACE_MS = 1000;

/** The answer to a send. */
export class AwaitOutcome extends Query<Item> {
  constructor(
    readonly caller: Visitor,
    readonly sent: OwnTask,
    readonly options: { wait: boolean; historyLength: number },
  ) {
    super();
  }
}

/** Items with the versions that a reader can resume after, and `undefined` in a long silence. */
export type ItemStream = (signal: AbortSignal) => AsyncGenerator<{ version: number; item: Item } | undefined>;

export class WatchTask extends Query<ItemStream> {
  constructor(
    readonly caller: Visitor,
    /** A task to subscribe to, or one as a send has just left it. */
    readonly target: string | OwnTask,
    readonly options: { historyLength: number; lastEventId?: string; refusesFinal?: boolean },
  ) {
    super();
  }
}

@QueryHandler(AwaitOutcome)
export class AwaitOutcomeHandler implements IQueryHandler<AwaitOutcome> {
  constructor(
    private readonly watcher: Watcher,
    private readonly access: TaskAccess,
    private readonly settings: Settings,
  ) {}

  async execute({ caller, sent, options: { wait, historyLength } }: AwaitOutcome): Promise<Item> {
    const own = await this.watcher.until(
      caller,
      sent,
      wait ? this.settings.maxWaitSeconds * 1000 : 0,
      ({ state }) => !isRunning(state),
    );
    return outcomeOf(own.task, await this.access.show(caller, own, { historyLength, artifacts: true }));
  }
}

@QueryHandler(WatchTask)
export class WatchTaskHandler implements IQueryHandler<WatchTask> {
  constructor(
    private readonly watcher: Watcher,
    private readonly access: TaskAccess,
  ) {}

  async execute({
    caller,
    target,
    options: { historyLength, lastEventId, refusesFinal },
  }: WatchTask): Promise<ItemStream> {
    const isSend = typeof target !== 'string';
    const own = isSend ? await this.replyOr(caller, target) : await this.access.load(caller, target);
    const { task } = own;
    const seen = /^\d+$/.test(lastEventId ?? '') ? Number(lastEventId) : Infinity;
    if (seen <= task.version)
      return this.stream([], caller, task, isFinal(task.state) && seen >= task.stateVersion ? undefined : seen);
    // A send has been accepted by now, so it starts with the snapshot and is not refused.
    if (lastEventId && !isSend) throw invalid('Last-Event-ID is not the id of an event of this task.');
    if (refusesFinal && isFinal(task.state)) {
      throw new BlotterError(
        'unsupported-operation',
        `The task is ${task.state}, so it has no more updates. Get it instead.`,
      );
    }

    const shown = await this.access.show(caller, own, { historyLength, artifacts: true });
    const first: Item = isSend ? outcomeOf(task, shown) : { kind: 'task', task: shown };
    const { taskId, contextId, status } = shown;
    const { version } = task;
    // A subscriber stays with a paused task, to see it go on.
    if (isSend ? isRunning(task.state) : !isFinal(task.state)) return this.stream([first], caller, task, version);
    return this.stream(
      first.kind === 'message' ? [first] : [first, { kind: 'status', taskId, contextId, version, status }],
      caller,
      task,
    );
  }

  /** The opening items, and then the updates after version `seen`, if any are to come. */
  private stream(
    opening: Item[],
    caller: Visitor,
    { id, version, content: { contextId } }: LiveTask,
    seen?: number,
  ): ItemStream {
    const { watcher } = this;
    return async function* (signal) {
      // Taken out of the list, so that an open stream does not hold on to its snapshot.
      while (opening.length > 0) yield { version, item: opening.shift()! };
      caller.room.empty();
      if (seen === undefined) return;
      for await (const item of watcher.updates(caller, { taskId: id, contextId }, seen, version, signal))
        yield item && { version: item.version, item };
    };
  }

  private async replyOr(caller: Visitor, sent: OwnTask): Promise<OwnTask> {
    const { skill } = sent.task;
    if (!skill || SkillCatalog.isBuiltIn(skill)) return sent;
    const spoke = (task: LiveTask) =>
      !isRunning(task.state) || task.artifactCount > 0 || task.content.status !== undefined;
    const own = await this.watcher.until(caller, sent, REPLY_GRACE_MS, spoke);
    return own.task.replied ? own : sent;
  }
}

function outcomeOf({ replied }: LiveTask, task: ShownTask): Item {
  return replied && task.status.message
    ? { kind: 'message', message: task.status.message, task }
    : { kind: 'task', task };
}

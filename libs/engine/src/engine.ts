import { newId } from '@blotter/crypto';
import { invalid } from '@blotter/errors';
import { EventStore, type Appended, type MessageKey, type StoredTask } from '@blotter/event-store';
import {
  decide,
  isLive,
  LANES,
  taskNotFound,
  type Actor,
  type Command,
  type LiveTask,
  type Task,
} from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { Dispatcher, Waker } from './ports';

/** A command, or a way to make one that depends on the task and so is made anew after a conflict. */
export type CommandFor = Command | ((task: LiveTask) => Command | Promise<Command>);

export interface Delivery {
  actor: Actor;
  key: MessageKey;
  /** The task that the message continues. */
  to?: StoredTask;
}

/** The cycle behind every change: load, decide, append, dispatch and wake. */
@Injectable()
export class Engine {
  constructor(
    private readonly store: EventStore,
    private readonly dispatcher: Dispatcher,
    private readonly waker: Waker,
  ) {}

  /** Carries out a command on a task, given by its id or as it was last seen. */
  async execute(target: string | StoredTask, actor: Actor, command: CommandFor): Promise<StoredTask> {
    const id = typeof target === 'string' ? target : target.task.id;
    // A task that was loaded bare may have a key that does not open.
    const reload = () => (typeof target === 'string' || target.key ? this.store.load(id) : this.store.loadBare(id));
    for (let from = typeof target === 'string' ? await reload() : target; ; from = await reload()) {
      const after = await this.tryOnce(id, from, actor, command);
      if (after) return after;
    }
  }

  /** Carries out a message's command once, however often and wherever the message is sent. */
  async deliver({ actor, key, to }: Delivery, command: CommandFor): Promise<StoredTask> {
    const id = to?.task.id ?? newId();
    for (let from = to; ; from = to && (await this.store.load(id))) {
      const after = await this.tryOnce(id, from, actor, command, key);
      const taken = after ?? (await this.findDelivered(key));
      if (taken) return taken;
    }
  }

  /** The task that already took this message, if one did. */
  async findDelivered({ key, fingerprint }: MessageKey): Promise<StoredTask | undefined> {
    const earlier = await this.store.findMessage(key);
    if (!earlier) return undefined;
    if (!earlier.fingerprint) throw taskNotFound();
    if (!earlier.fingerprint.equals(fingerprint)) {
      throw invalid(
        'message.messageId was already used with other content, options or environment. Give each new message a new id.',
      );
    }
    return this.store.load(earlier.taskId);
  }

  private async tryOnce(
    id: string,
    from: StoredTask | undefined,
    actor: Actor,
    command: CommandFor,
    key?: MessageKey,
  ): Promise<StoredTask | undefined> {
    const events = decide(from?.task, typeof command === 'function' ? await command(live(from?.task)) : command);
    if (events.length === 0) return from;
    const after = await this.store.append(id, from, actor, events, key);
    if (after) this.signal(from?.task, after);
    return after;
  }

  private signal(before: Task | undefined, { task, owesWebhooks }: Appended): void {
    const [taskId, { organizationId }] = [task.id, task.origin];
    for (const lane of LANES) {
      const step = task.steps[lane];
      if (step && !step.claimed && step.ticket !== before?.steps[lane]?.ticket) {
        this.dispatcher.dispatch({ organizationId, taskId, queue: step.queue, ticket: step.ticket });
      }
    }
    if (owesWebhooks) this.dispatcher.dispatch({ organizationId, taskId, queue: 'webhooks', ticket: task.version });
    if (before) this.waker.announce(task.id, task.version);
  }
}

function live(task: Task | undefined): LiveTask {
  if (!task || !isLive(task)) throw taskNotFound();
  return task;
}

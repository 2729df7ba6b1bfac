import { notificationOf, postsWholeTask } from '@blotter/a2a';
import { Budget, Room } from '@blotter/async';
import { FileLinks } from '@blotter/blobs';
import { log, Settings } from '@blotter/config';
import { Egress } from '@blotter/egress';
import { codeOf } from '@blotter/errors';
import { EventStore, WebhookCursors, type LiveStoredTask, type WebhookLease } from '@blotter/event-store';
import { Principals } from '@blotter/identity';
import {
  evolve,
  isLive,
  lightened,
  piecesToShow,
  showsPayload,
  showTask,
  showUpdate,
  tellsSubscribers,
  type Audience,
  type Content,
  type LiveTask,
  type RecordedEvent,
  type ShownTask,
  type Task,
} from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { Receivers } from './receivers';

const TIMEOUT_MS = 10_000;
const MAX_BACKOFF_SECONDS = 300;
// This and a post must fit in a lease.
const ROOM_PATIENCE_MS = 3000;
const WHOLE_TASK = { historyLength: 0, artifacts: true };

type Hook = Content['webhooks'][number];

/** Posts a task's updates to its webhooks, each in order and at least once. */
@Injectable()
export class Courier {
  private readonly receivers = new Receivers();
  private readonly memory: Budget;

  constructor(
    private readonly store: EventStore,
    private readonly cursors: WebhookCursors,
    private readonly egress: Egress,
    private readonly links: FileLinks,
    private readonly principals: Principals,
    private readonly settings: Settings,
  ) {
    this.memory = Budget.ofBytes(settings.maxHeldBytes);
  }

  async deliverOwed(taskId: string): Promise<void> {
    const leases = await this.cursors.take(taskId);
    const stored = leases.length > 0 ? await this.store.load(taskId) : undefined;
    if (stored && isLive(stored.task))
      await Promise.all(leases.map((lease) => this.serve(stored as LiveStoredTask, lease)));
  }

  private async serve(stored: LiveStoredTask, taken: WebhookLease): Promise<void> {
    const { content, origin } = stored.task;
    const hook = content.webhooks.find(({ number }) => number === taken.number);
    if (!hook) return this.cursors.drop(taken);
    const room = new Room(this.memory, origin.organizationId, () => AbortSignal.timeout(ROOM_PATIENCE_MS));
    try {
      for (let lease: WebhookLease | void = taken; lease;) lease = await this.catchUp(stored, hook, lease, room);
    } catch (error) {
      if ((error as Error).name !== 'TimeoutError') throw error;
      await this.cursors.postpone(taken, 1, false);
    } finally {
      room.close();
    }
  }

  /** Gives the lease if it is still held, because more is owed by the end. */
  private async catchUp(
    { task, key }: LiveStoredTask,
    hook: Hook,
    taken: WebhookLease,
    room: Room,
  ): Promise<WebhookLease | void> {
    const audience: Audience = {
      seesRawOf: () => false,
      linkTo: (taskId, { blobId }) => this.links.mint(taskId, blobId!, hook.owner),
    };
    const { contextId } = task.content;
    const isWhole = postsWholeTask(hook);
    let lease: WebhookLease | undefined = taken;
    let past: Task | undefined;
    let version = taken.delivered;
    // The whole task, which 0.3 posts, is shown as it stood at each update.
    const needsPayload = (event: RecordedEvent) => !isWhole && showsPayload(event);
    for await (const event of this.store.events(task.id, isWhole ? 0 : version, needsPayload, room)) {
      if (isWhole) past = lightened(evolve(past, past ? event : withContext(event, contextId)));
      if (isRemoval(event, hook)) return this.cursors.drop(lease);
      const isNews = event.version > version && tellsSubscribers(event);
      version = Math.max(version, event.version);
      if (!isNews) continue;
      if (!(await this.principals.maySendOut(hook.owner))) return this.cursors.drop(lease);
      const { headers, body } = notificationOf(
        hook,
        `${task.id}/${version}`,
        isWhole
          ? await this.show(past as LiveTask, key, audience, room)
          : showUpdate({ taskId: task.id, contextId }, event, audience)!,
      );
      // A worker that was held up must not post an old update after another has posted later ones.
      if (performance.now() + TIMEOUT_MS > lease.heldUntil) return this.cursors.postpone(lease, 0, false);
      const receiver = `${task.origin.organizationId} ${new URL(hook.url).origin}`;
      const delivered = await this.receivers.inTurn(receiver, () => this.post(task.id, hook, headers, body));
      if (typeof delivered === 'object') return this.cursors.postpone(lease, delivered.stillSeconds, false);
      if (!delivered) return this.backOff(lease, task.version);
      if (!(lease = await this.cursors.advance(lease, version))) return;
    }
    return this.cursors.advance(lease, version);
  }

  private async show(task: LiveTask, key: Buffer | undefined, audience: Audience, room: Room): Promise<ShownTask> {
    const pieces = piecesToShow(task, audience, WHOLE_TASK);
    return showTask(await this.store.open({ task, key, pieces }, room), audience, WHOLE_TASK);
  }

  private async post(taskId: string, hook: Hook, headers: Record<string, string>, body: string): Promise<boolean> {
    const outcome = await this.egress
      .post(hook.url, headers, body, TIMEOUT_MS)
      .catch((error: Error) => codeOf(error) ?? error.name);
    if (typeof outcome === 'number' && outcome >= 200 && outcome < 300) return true;
    log.warn({ taskId, webhook: hook.number, outcome }, 'A webhook was not delivered');
    return false;
  }

  private async backOff(lease: WebhookLease, latest: number): Promise<WebhookLease | void> {
    const failingMs = Date.now() - (lease.failingSince?.getTime() ?? Date.now());
    if (failingMs >= this.settings.webhookRetryHours * 3_600_000) {
      log.error({ taskId: lease.taskId, webhook: lease.number }, 'Updates for a webhook were given up');
      return this.cursors.advance(lease, Math.max(latest, lease.delivered));
    }
    const seconds = Math.min(1.5 ** lease.failures, MAX_BACKOFF_SECONDS);
    await this.cursors.postpone(lease, seconds * (0.5 + Math.random() / 2), true);
  }
}

const isRemoval = (event: RecordedEvent, hook: Hook): boolean =>
  event.type === 'webhook.removed' && event.data.number === hook.number;

/** A task's first event with all that a webhook needs of its payload, which may be large. */
const withContext = (event: RecordedEvent, contextId: string) =>
  ({ content: { contextId }, ...event }) as RecordedEvent;

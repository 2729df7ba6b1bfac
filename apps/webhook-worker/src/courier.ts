import { notificationOf, postsWholeTask } from '@blotter/a2a';
import { FileLinks } from '@blotter/blobs';
import { log, Settings } from '@blotter/config';
import { Egress } from '@blotter/egress';
import { codeOf } from '@blotter/errors';
import { EventStore, WebhookCursors, type WebhookLease } from '@blotter/event-store';
import {
  evolve,
  isLive,
  showTask,
  showUpdate,
  type Audience,
  type Content,
  type LiveTask,
  type RecordedEvent,
  type Task,
} from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { Receivers } from './receivers';

const TIMEOUT_MS = 10_000;
const MAX_BACKOFF_SECONDS = 300;

type Hook = Content['webhooks'][number];

/** Posts a task's updates to its webhooks, each in order and at least once. */
@Injectable()
export class Courier {
  private readonly receivers = new Receivers();

  constructor(
    private readonly store: EventStore,
    private readonly cursors: WebhookCursors,
    private readonly egress: Egress,
    private readonly links: FileLinks,
    private readonly settings: Settings,
  ) {}

  async deliverOwed(taskId: string): Promise<void> {
    const leases = await this.cursors.take(taskId);
    const task = leases.length > 0 ? (await this.store.load(taskId))?.task : undefined;
    if (task && isLive(task)) await Promise.all(leases.map((lease) => this.serve(task, lease)));
  }

  private async serve(task: LiveTask, taken: WebhookLease): Promise<void> {
    const hook = task.content.webhooks.find(({ number }) => number === taken.number);
    if (!hook) return this.cursors.drop(taken);
    for (let lease: WebhookLease | void = taken; lease;) lease = await this.catchUp(task, hook, lease);
  }

  /** Gives the lease if it is still held, because more is owed by the end. */
  private async catchUp(task: LiveTask, hook: Hook, taken: WebhookLease): Promise<WebhookLease | void> {
    const audience: Audience = {
      seesRawOf: () => false,
      linkTo: (taskId, { blobId }) => this.links.mint(taskId, blobId!, hook.owner),
    };
    let lease: WebhookLease | undefined = taken;
    let past: Task | undefined;
    let version = taken.delivered;
    // The whole task, which 0.3 posts, is shown as it stood at each update.
    for await (const event of this.store.events(task.id, postsWholeTask(hook) ? 0 : version)) {
      if (event.version === 1 || past) past = evolve(past, event);
      if (isRemoval(event, hook)) return this.cursors.drop(lease);
      const update =
        event.version > version && showUpdate({ taskId: task.id, contextId: task.content.contextId }, event, audience);
      version = Math.max(version, event.version);
      if (!update) continue;
      const { headers, body } = notificationOf(hook, update, () =>
        showTask(past as LiveTask, audience, { historyLength: 0, artifacts: true }),
      );
      const delivered = await this.receivers.inTurn(hook.url, () => this.post(task.id, hook, headers, body));
      if (typeof delivered === 'object') return this.cursors.postpone(lease, delivered.stillSeconds, false);
      if (!delivered) return this.backOff(lease, task.version);
      if (!(lease = await this.cursors.advance(lease, version))) return;
    }
    return this.cursors.advance(lease, version);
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

import { Settings } from '@blotter/config';
import { Egress, EgressError } from '@blotter/egress';
import { Engine } from '@blotter/engine';
import { BlotterError, invalid } from '@blotter/errors';
import type { Caller } from '@blotter/identity';
import type { LiveTask, Webhook } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { Command, CommandHandler, Query, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { TaskAccess } from './task-access';

export class SetWebhook extends Command<void> {
  constructor(
    readonly caller: Caller,
    readonly taskId: string,
    readonly webhook: Webhook,
  ) {
    super();
  }
}

export class DeleteWebhook extends Command<void> {
  constructor(
    readonly caller: Caller,
    readonly taskId: string,
    readonly id: string,
  ) {
    super();
  }
}

export class ListWebhooks extends Query<Webhook[]> {
  constructor(
    readonly caller: Caller,
    readonly taskId: string,
  ) {
    super();
  }
}

/** A webhook holds its owner's secrets, so each principal sees and changes only its own. */
const ownWebhooks = (caller: Caller, task: LiveTask) =>
  task.content.webhooks.filter(({ owner }) => owner === caller.principalId);

@Injectable()
export class WebhookRules {
  constructor(
    private readonly egress: Egress,
    private readonly settings: Settings,
  ) {}

  check(caller: Caller, webhook: Webhook, task?: LiveTask): void {
    try {
      this.egress.rules.checkUrl(webhook.url, 'service');
    } catch (error) {
      throw error instanceof EgressError ? invalid(`The push notification url is refused: ${error.message}.`) : error;
    }
    const existing = task?.content.webhooks ?? [];
    const replaced = existing.find(({ id }) => id === webhook.id);
    if (replaced && replaced.owner !== caller.principalId) {
      throw new BlotterError(
        'forbidden',
        'Another principal has a push notification config with this id. Choose another id.',
      );
    }
    if (!replaced && existing.length >= this.settings.maxTaskWebhooks) {
      throw invalid(`The task already has ${this.settings.maxTaskWebhooks} push notification configs. Delete one.`);
    }
  }
}

@CommandHandler(SetWebhook)
export class SetWebhookHandler implements ICommandHandler<SetWebhook> {
  constructor(
    private readonly engine: Engine,
    private readonly access: TaskAccess,
    private readonly rules: WebhookRules,
  ) {}

  async execute({ caller, taskId, webhook }: SetWebhook): Promise<void> {
    await this.engine.execute(await this.access.load(caller, taskId), caller.principalId, (task) => {
      this.rules.check(caller, webhook, task);
      return { type: 'add-webhook', webhook };
    });
  }
}

@CommandHandler(DeleteWebhook)
export class DeleteWebhookHandler implements ICommandHandler<DeleteWebhook> {
  constructor(
    private readonly engine: Engine,
    private readonly access: TaskAccess,
  ) {}

  async execute({ caller, taskId, id }: DeleteWebhook): Promise<void> {
    const stored = await this.access.load(caller, taskId);
    if (!ownWebhooks(caller, stored.task).some((webhook) => webhook.id === id)) return;
    await this.engine.execute(stored, caller.principalId, { type: 'remove-webhook', id });
  }
}

@QueryHandler(ListWebhooks)
export class ListWebhooksHandler implements IQueryHandler<ListWebhooks> {
  constructor(private readonly access: TaskAccess) {}

  async execute({ caller, taskId }: ListWebhooks): Promise<Webhook[]> {
    return ownWebhooks(caller, (await this.access.load(caller, taskId)).task);
  }
}

import { Settings } from '@blotter/config';
import { SkillCatalog } from '@blotter/skills';
import { Global, Module } from '@nestjs/common';
import { Calls } from './calls';
import { CancelTaskHandler, EraseTaskHandler } from './end-task';
import { GetTaskHandler } from './get-task';
import { ListTasksHandler } from './list-tasks';
import { SendMessageHandler } from './send-message';
import { TaskAccess } from './task-access';
import { AwaitOutcomeHandler, WatchTaskHandler } from './watch-task';
import { Watcher } from './watcher';
import { DeleteWebhookHandler, ListWebhooksHandler, SetWebhookHandler, WebhookRules } from './webhooks';

/** The commands and queries behind every binding. */
@Global()
@Module({
  providers: [
    { provide: SkillCatalog, useFactory: ({ skills }: Settings) => SkillCatalog.load(skills), inject: [Settings] },
    ...[Calls, TaskAccess, Watcher, WebhookRules],
    ...[SendMessageHandler, CancelTaskHandler, EraseTaskHandler, SetWebhookHandler, DeleteWebhookHandler],
    ...[GetTaskHandler, ListTasksHandler, AwaitOutcomeHandler, WatchTaskHandler, ListWebhooksHandler],
  ],
  exports: [Calls, SkillCatalog, TaskAccess],
})
export class TasksModule {}

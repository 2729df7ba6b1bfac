import { within } from '@blotter/async';
import { Settings } from '@blotter/config';
import { Queues, type Consumer } from '@blotter/work';
import { Module, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Courier } from './courier';

@Module({ providers: [Courier] })
export class WebhookWorkerModule implements OnApplicationBootstrap, OnModuleDestroy {
  private consumer?: Consumer;

  constructor(
    private readonly queues: Queues,
    private readonly courier: Courier,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.consumer = this.queues.consume('webhooks', this.settings.concurrency ?? 1000, (taskId) =>
      this.courier.deliverOwed(taskId),
    );
  }

  async onModuleDestroy(): Promise<void> {
    if (this.consumer) await within(this.settings.drainSeconds * 1000, this.consumer.close());
  }
}

import { Settings } from '@blotter/config';
import { FileIdentifier } from '@blotter/redaction';
import { StepRunner } from '@blotter/work';
import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { Fetcher } from './fetcher';

@Module({ providers: [Fetcher, FileIdentifier] })
export class AttachmentWorkerModule implements OnApplicationBootstrap {
  constructor(
    private readonly steps: StepRunner,
    private readonly fetcher: Fetcher,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.steps.serve({
      queue: 'attachments',
      actor: 'attachment-worker',
      concurrency: this.settings.concurrency ?? 8,
      perform: (attempt) => this.fetcher.fetchFiles(attempt),
    });
  }
}

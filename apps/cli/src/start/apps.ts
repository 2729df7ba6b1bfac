import type { Type } from '@nestjs/common';

/** Each worker's module, loaded only by a process that runs it. */
export const WORKERS: Record<string, () => Promise<Type>> = {
  'attachment-worker': async () => (await import('../../../attachment-worker/src/index.js')).AttachmentWorkerModule,
  'pii-worker': async () => (await import('../../../pii-worker/src/index.js')).PiiWorkerModule,
  'agent-worker': async () => (await import('../../../agent-worker/src/index.js')).AgentWorkerModule,
  'webhook-worker': async () => (await import('../../../webhook-worker/src/index.js')).WebhookWorkerModule,
  'retention-worker': async () => (await import('../../../retention-worker/src/index.js')).RetentionWorkerModule,
};

export const APPS = ['gateway', ...Object.keys(WORKERS)];

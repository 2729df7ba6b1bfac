export { AttachmentWorkerModule } from './attachment-worker.module';

export { PiiWorkerModule } from './pii-worker.module';

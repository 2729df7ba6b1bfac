export { AgentWorkerModule } from './agent-worker.module';

export { CoreModule, openCore, type Core } from './core.module';
export { Probes, type ProbeReply } from './probes';
export { startApp, NEST_OPTIONS, runWorkers } from './start-app';

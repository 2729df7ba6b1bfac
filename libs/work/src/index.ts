export { Attempt } from './attempt';
export type { Consumer } from './consumer';
export { Notebook } from './notebook';
export { Queues } from './queues';
export { Recovery } from './recovery';
export { RedisLink } from './redis-link';
export { StepRunner } from './step-runner';
export { Wakeups } from './wakeups';
export { SkillRunner } from './skill-runner';

export { Attempt } from './attempt';
export { Queues, type Consumer } from './queues';
export { Recovery } from './recovery';
export { RedisLink } from './redis-link';
export { StepRunner } from './step-runner';
export { Wakeups } from './wakeups';
export { SkillRunner } from './skill-runner';

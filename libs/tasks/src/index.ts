export type * from './commands';
export type * from './content';
export type * from './events';
export { alreadyAnswered, decide, MAX_ATTEMPTS, StaleAttempt, taskNotFound } from './decide';
export { evolve } from './evolve';
export * from './pieces';
export * from './show';
export * from './task';

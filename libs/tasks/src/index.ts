export type * from './commands';
export type * from './content';
export type * from './events';
export { alreadyAnswered, decide, StaleAttempt, taskNotFound } from './decide';
export { evolve } from './evolve';
export * from './pieces';
export * from './show';
export * from './task';

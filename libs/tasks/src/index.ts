export type * from './commands';
export type * from './content';
export type * from './events';
export { decide, StaleAttempt, taskNotFound } from './decide';
export { evolve } from './evolve';
export * from './show';
export * from './task';

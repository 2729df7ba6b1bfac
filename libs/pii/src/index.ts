export type * from './scanner-types';

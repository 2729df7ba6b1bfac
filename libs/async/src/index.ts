export { Batcher } from './batcher';
export { cached } from './cached';
export { Loop } from './loop';
export { untilAborted, within } from './waiting';
export { Slots } from './slots';

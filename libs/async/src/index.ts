export { Batcher } from './batcher';
export { Budget, type Release } from './budget';
export { cached } from './cached';
export { FREE_BYTES, Room } from './room';
export { Loop } from './loop';
export { untilAborted, within } from './waiting';
export { noteArrival, pace } from './pace';
export { Slots } from './slots';

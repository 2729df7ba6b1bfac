export { recordAdminAct } from './admin-stream';
export { chain, GENESIS, type EventBody } from './chain';
export { EventStore, type Appended, type MessageKey } from './event-store';
export { Heads, type ListPosition, type OwedStep } from './heads';
export { decodeEvent, type StoredTask } from './rows';
export { WebhookCursors, type WebhookLease } from './webhook-cursors';
export { rebuildProjections } from './rebuild';
export { rewrapKeys } from './rewrap';
export { readLog } from './read-log';

export { recordAdminAct, type AdminAct } from './admin-stream';
export { chain, GENESIS, type EventBody } from './chain';
export { EventStore, type Appended, type MessageKey } from './event-store';
export { Heads, type ListFilter, type ListPosition, type OwedStep } from './heads';
export type { StoredTask } from './rows';
export { WebhookCursors, type WebhookLease } from './webhook-cursors';

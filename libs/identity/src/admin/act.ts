import type { Database, Transaction } from '@blotter/db';
import { recordAdminAct } from '@blotter/event-store';
import { outliveCaches, type Caller } from '../caller';

/** Who acts, and on which organization. */
export type Admin = Pick<Caller, 'organizationId' | 'principalId'>;

export type Work<T> = (tx: Transaction) => Promise<T>;

/** Does the work and records it, in one transaction. `data` is kept for good: no names and no secrets. */
export function act<T>(db: Database, admin: Admin, type: string, data: object, work: Work<T>): Promise<T> {
  return db.prisma.$transaction(async (tx) => {
    // First, because it takes the organization's lock: the work then sees every earlier act.
    await recordAdminAct(tx, { organizationId: admin.organizationId, actor: admin.principalId, type, data });
    return work(tx);
  });
}

/** An act on something that processes cache. It returns once it is in force in all of them. */
export async function actEverywhere<T>(...args: Parameters<typeof act<T>>): Promise<T> {
  const result = await act(...args);
  await outliveCaches();
  return result;
}

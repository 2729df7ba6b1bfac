import type { Transaction } from '@blotter/db';
import type { Actor } from '@blotter/tasks';
import { chain, GENESIS, SCHEMA_VERSION, type EventBody } from './chain';

export interface AdminAct {
  organizationId: string;
  actor: Actor;
  type: string;
  /** Kept for good and in clear: our ids and settings, never a name or anything else that a person typed. */
  data: object;
}

/** Chains an administrative act onto its organization's stream, in the transaction that carries it out. */
export async function recordAdminAct(
  tx: Transaction,
  { organizationId: stream, actor, type, data }: AdminAct,
): Promise<void> {
  // Raising the version first locks the head, so acts of one organization take turns.
  const { version, hash: previous } = await tx.streamHead.upsert({
    where: { id: stream },
    create: { id: stream, organizationId: stream, version: 1, hash: Buffer.from(GENESIS, 'hex'), stateAt: new Date() },
    update: { version: { increment: 1 } },
  });
  const at = new Date().toISOString();
  const body = JSON.stringify({ schema: SCHEMA_VERSION, stream, version, type, at, actor, data } satisfies EventBody);
  const hash = Buffer.from(chain(Buffer.from(previous).toString('hex'), body), 'hex');
  await tx.taskEvent.create({ data: { streamId: stream, version, body, hash } });
  await tx.streamHead.update({ where: { id: stream }, data: { hash, stateAt: at } });
  await tx.changedStreams.create({ data: { streamIds: [stream] } });
}

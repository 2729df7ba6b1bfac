// Rules between rows. Each runs inside an act, whose lock on the organization keeps two admins from passing it at once.
import type { Transaction } from '@blotter/db';
import { BlotterError, invalid } from '@blotter/errors';

/** A workspace or an environment. */
export interface Place {
  id: string;
  name: string;
  archived: boolean;
}

/** A change that names the revision it was made from must not undo a later one. */
export function requireRevision(noun: string, stored: number, given: number | undefined): void {
  if (given === undefined || given === stored) return;
  throw new BlotterError(
    'conflict',
    `Someone else has changed this ${noun} since you opened it. Load it again, and make your change there.`,
  );
}

const keyOf = (name: string) => name.trim().toLowerCase();

export function requireFreeName(noun: string, wanted: Place, siblings: Place[]): void {
  const before = siblings.find(({ id }) => id === wanted.id);
  const isAsBefore = before && !before.archived && before.name === wanted.name;
  if (wanted.archived || isAsBefore) return;
  if (siblings.some((each) => each !== before && !each.archived && keyOf(each.name) === keyOf(wanted.name)))
    throw invalid(`Another ${noun} has this name. Choose a different one.`);
}

/** Requests that name none go to the oldest, and would otherwise come under another policy without a word. */
export function requireActiveDefault(noun: string, wanted: Place, oldestFirst: Place[]): void {
  if (wanted.archived && wanted.id === oldestFirst[0]?.id)
    throw invalid(`This is the default ${noun}, which takes the requests that name none. It cannot be archived.`);
}

export async function requireAnAdmin(tx: Transaction, organizationId: string): Promise<void> {
  const where = { organizationId, revokedAt: null, scopes: { has: 'admin' } };
  if ((await tx.user.count({ where })) + (await tx.apiKey.count({ where })) === 0)
    throw invalid("This is the organization's last admin. Give another user or key the admin scope first.");
}

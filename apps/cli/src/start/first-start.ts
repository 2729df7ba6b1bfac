import { Organizations, SCOPES, Users, type NewOrganization } from '@blotter/identity';
import type { Core } from '@blotter/runtime';
import { CLI_ACTOR } from '../installation';

const BOOTSTRAP_LOCK = 0x626c6f74;
const ADMIN_EMAIL = 'admin@localhost';

export type FirstStart = NewOrganization & { email: string; password?: string };

/** Makes the first organization, if there is none. Of gateways that start together, one does. */
export async function bootstrap({ db, settings }: Core): Promise<FirstStart | undefined> {
  const exists = async () => (await db.query('SELECT FROM organizations LIMIT 1')).length > 0;
  if (await exists()) return undefined;
  const lock = await db.pool.connect();
  try {
    await lock.query(`BEGIN; SELECT pg_advisory_xact_lock(${BOOTSTRAP_LOCK})`);
    if (await exists()) return undefined;
    const first = await new Organizations(db).create(CLI_ACTOR, { name: 'Default' }, settings.bootstrapKey);
    const admin = { organizationId: first.organizationId, principalId: CLI_ACTOR };
    const { password } = await new Users(db).create(admin, { email: ADMIN_EMAIL, scopes: [...SCOPES] });
    return { ...first, email: ADMIN_EMAIL, password };
  } finally {
    lock.release(true);
  }
}

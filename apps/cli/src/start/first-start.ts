import { sha256 } from '@blotter/crypto';
import { Organizations, SCOPES, Users, type NewOrganization } from '@blotter/identity';
import type { Core } from '@blotter/runtime';
import { CLI_ACTOR } from '../installation';

const BOOTSTRAP_LOCK = 0x626c6f74;
const ADMIN_EMAIL = 'admin@localhost';

export type FirstStart = NewOrganization & { email: string; password?: string };

/** Makes the operator's organization, once. Of gateways that start together, one does. */
export async function bootstrap({ db, settings }: Core): Promise<FirstStart | undefined> {
  const exists = async () => (await db.query(`SELECT FROM installation_facts WHERE name = 'operator'`)).length > 0;
  if (await exists()) return undefined;
  const lock = await db.pool.connect();
  try {
    await lock.query(`BEGIN; SELECT pg_advisory_xact_lock(${BOOTSTRAP_LOCK})`);
    if (await exists()) return undefined;
    // A first start that was killed just here may have stored this key already.
    if (settings.bootstrapKey)
      await db.prisma.apiKey.deleteMany({ where: { secretHash: sha256(settings.bootstrapKey) } });
    const first = await new Organizations(db).create(CLI_ACTOR, { name: 'Default' }, settings.bootstrapKey);
    await db.prisma.installationFact.create({ data: { name: 'operator', value: first.organizationId } });
    if (await db.prisma.user.findFirst({ where: { email: ADMIN_EMAIL } })) return { ...first, email: ADMIN_EMAIL };
    const admin = { organizationId: first.organizationId, principalId: CLI_ACTOR };
    const { password } = await new Users(db).create(admin, { email: ADMIN_EMAIL, scopes: [...SCOPES] });
    return { ...first, email: ADMIN_EMAIL, password };
  } finally {
    lock.release(true);
  }
}

import type { Settings } from '@blotter/config';
import type { NewOrganization } from '@blotter/identity';
import { randomUUID } from 'node:crypto';
import { CLI_ACTOR, type Installation } from '../installation';

const BOOTSTRAP_LOCK = 0x626c6f74;
const ADMIN_EMAIL = 'admin@localhost';

type FirstStart = NewOrganization & { password?: string };

/** Makes the first organization, if there is none. Of gateways that start together, one does. */
export async function bootstrap({ db, settings }: Installation): Promise<FirstStart | undefined> {
  const exists = async () => (await db.query('SELECT FROM organizations LIMIT 1')).length > 0;
  if (await exists()) return undefined;
  const lock = await db.pool.connect();
  try {
    await lock.query(`BEGIN; SELECT pg_advisory_xact_lock(${BOOTSTRAP_LOCK})`);
    if (await exists()) return undefined;
    const { Organizations, Users, SCOPES } = await import('@blotter/identity');
    const first = await new Organizations(db).create(CLI_ACTOR, { name: 'Default' }, settings.bootstrapKey);
    const admin = { organizationId: first.organizationId, principalId: CLI_ACTOR };
    const { password } = await new Users(db).create(admin, { email: ADMIN_EMAIL, scopes: [...SCOPES] });
    return { ...first, password };
  } finally {
    lock.release(true);
  }
}

export function printWelcome(settings: Settings, first: FirstStart | undefined, ready: boolean): void {
  if (ready) console.log(`\nBlotter is ready at ${settings.publicUrl}\n`);
  if (first) {
    console.log('Made the first organization. Its key and password are shown only this once:\n');
    console.log(`  API key      ${first.apiKey}\n  Organization ${first.organizationId}`);
    console.log(`  Workspace    ${first.workspaceId}\n  Environment  ${first.environmentId}`);
    console.log(`  Admin user   ${ADMIN_EMAIL}\n  Password     ${first.password}\n`);
    console.log(`Sign in to the console at ${settings.publicUrl}/console with that user and password.\n`);
  }
  if (!ready) return;
  if (!first)
    console.log(
      `The console is at ${settings.publicUrl}/console (\`blotter user password ID\` makes a new password).\n`,
    );
  console.log(first ? 'Try it:\n' : 'Try it, with your key in $BLOTTER_API_KEY (`blotter key create` makes one):\n');
  console.log(
    `curl -sS ${settings.publicUrl}/a2a -H ${first ? quote(`X-API-Key: ${first.apiKey}`) : '"X-API-Key: $BLOTTER_API_KEY"'} ${sampleCall(settings)}\n`,
  );
}

function sampleCall({ protocolMode }: Settings): string {
  const text = '/redact John Smith lives at 123 Main St. Write to john.smith@example.com.';
  const isV1 = protocolMode === 'v1_only';
  const message = {
    messageId: randomUUID(),
    role: isV1 ? 'ROLE_USER' : 'user',
    parts: [isV1 ? { text } : { kind: 'text', text }],
  };
  const body = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: isV1 ? 'SendMessage' : 'message/send',
    params: { message },
  });
  return `${isV1 ? "-H 'A2A-Version: 1.0' " : ''}-H 'Content-Type: application/json' -d ${quote(body)}`;
}

const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

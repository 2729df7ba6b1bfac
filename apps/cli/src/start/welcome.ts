import type { Settings } from '@blotter/config';
import { randomUUID } from 'node:crypto';
import type { FirstStart } from './first-start';

export function printWelcome(settings: Settings, first: FirstStart | undefined, ready: boolean): void {
  if (ready) console.log(`\nBlotter is ready at ${settings.publicUrl}\n`);
  if (first) {
    console.log('Made the first organization. Its key and password are shown only this once:\n');
    console.log(`  API key      ${first.apiKey}\n  Organization ${first.organizationId}`);
    console.log(`  Workspace    ${first.workspaceId}\n  Environment  ${first.environmentId}`);
    console.log(`  Admin user   ${first.email}\n  Password     ${first.password ?? '(as it was)'}\n`);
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

import { createHash } from 'node:crypto';

export const NOWHERE = '@redacted.invalid';

/** An id may hold an address or a host. Its digest holds neither, and is the same wherever it is cited. */
export function opaqueId(id: string): string {
  const bare = id.replace(/[<>\s]/g, '');
  if (new RegExp(`^[\\da-f]{32}${NOWHERE}$`).test(bare)) return bare;
  return createHash('sha256').update(bare).digest('hex').slice(0, 32) + NOWHERE;
}

/** 62 bits: among a million values, the chance that any two collide is one in ten million. */
const TOKEN_DIGITS = 12;

export const TOKEN_PATTERN = new RegExp(`\\[[A-Z][A-Z0-9_]{0,39}_[0-9a-z]{${TOKEN_DIGITS}}\\]`, 'g');

export function formatToken(type: string, digest: Buffer): string {
  return `[${type}_${digest.readBigUInt64BE().toString(36).padStart(TOKEN_DIGITS, '0').slice(-TOKEN_DIGITS)}]`;
}

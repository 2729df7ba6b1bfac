/** 62 bits: among a million values, the chance that any two collide is one in ten million. */
const TOKEN_DIGITS = 12;

export const TOKEN_PATTERN = new RegExp(`\\[[A-Z][A-Z0-9_]{0,39}_[0-9a-z]{${TOKEN_DIGITS}}\\]`, 'g');

export function formatToken(type: string, digest: Buffer): string {
  return `[${type}_${digest.readBigUInt64BE().toString(36).padStart(TOKEN_DIGITS, '0').slice(-TOKEN_DIGITS)}]`;
}

/** Markdown puts a backslash before a bracket or an underscore, and JSON doubles it. */
const ESCAPE = String.raw`\\{1,2}`;
const BODY = `[A-Z](?:[A-Z0-9]|(?:${ESCAPE})?_){0,39}(?:${ESCAPE})?_[0-9a-zA-Z]{${TOKEN_DIGITS}}`;

/** A token as a language model may give it back: in capitals, escaped for Markdown, or without its brackets. */
export const WRITTEN_TOKEN = new RegExp(
  String.raw`${ESCAPE}\[${BODY}${ESCAPE}\]|\[${BODY}\]|${BODY}(?![0-9a-zA-Z])`,
  'g',
);

/** The end of a text, as far as more text could make it a written token. It may be empty. */
export const TOKEN_BEGINNING = new RegExp(
  String.raw`(?:${ESCAPE}(?=\[))?\[?(?:[A-Z][A-Z0-9_\\]*(?:(?<=_)[0-9a-zA-Z]{1,${TOKEN_DIGITS}})?)?(?:${ESCAPE})?$`,
);

/** A written token as it was given out. */
export function canonicalToken(written: string): string {
  const body = written.replace(/[\\[\]]/g, '');
  return `[${body.slice(0, -TOKEN_DIGITS)}${body.slice(-TOKEN_DIGITS).toLowerCase()}]`;
}

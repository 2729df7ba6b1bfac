import { isId } from '@blotter/crypto';
import { ValidateBy } from 'class-validator';
import { SCOPES } from './caller';
import { schemaOf, type Kind, type Schema, type Shape } from './shape';

interface CheckedKind extends Kind {
  expected: string;
  accepts: (value: unknown) => boolean;
}

function kind(schema: Schema, expected: string, accepts: CheckedKind['accepts']): CheckedKind {
  const validator = { validate: accepts, defaultMessage: () => `$property must be ${expected}` };
  return { schema, expected, accepts, checks: [ValidateBy({ name: 'kind', validator })] };
}

const text = (expected: string, minLength: number, maxLength: number, accepts = (_text: string) => true) =>
  kind(
    { type: 'string', minLength, maxLength },
    expected,
    (value) => typeof value === 'string' && value.length >= minLength && value.length <= maxLength && accepts(value),
  );

const oneOf = (values: readonly string[]) =>
  kind({ type: 'string', enum: values }, `one of ${values.join(', ')}`, (value) => values.includes(value as string));

const listOf = (item: CheckedKind, minItems: number, maxItems: number) =>
  kind(
    { type: 'array', items: item.schema, minItems, maxItems, uniqueItems: true },
    `a list of ${minItems} to ${maxItems} different values, each ${item.expected}`,
    (value) =>
      Array.isArray(value) &&
      value.length >= minItems &&
      value.length <= maxItems &&
      new Set(value).size === value.length &&
      value.every(item.accepts),
  );

const isPrintable = (value: string): boolean => !/[\p{Cc}\p{Cs}]/u.test(value);
const isAsciiWord = (value: string): boolean => /^[!-~]+$/.test(value);

/** A code must not cross the network in clear. */
function isRedirectUri(value: string): boolean {
  const url = isAsciiWord(value) && /^https?:\/\/[^#]+$/.test(value) ? URL.parse(value) : null;
  if (!url || url.username || url.password) return false;
  return url.protocol === 'https:' || ['localhost', '127.0.0.1', '[::1]'].includes(url.hostname);
}

export const GRANTS = ['authorization_code', 'client_credentials'] as const;
export type Grant = (typeof GRANTS)[number];

export const ID = kind(
  { type: 'string', format: 'uuid' },
  'a UUID',
  (value) => typeof value === 'string' && isId(value),
);
export const FLAG = kind({ type: 'boolean' }, 'true or false', (value) => typeof value === 'boolean');
export const NAME = text('1 to 200 printable characters', 1, 200, (value) => isPrintable(value) && value.trim() !== '');
export const EMAIL = text('an email address', 3, 254, (value) => isPrintable(value) && /^[^\s@]+@[^\s@]+$/.test(value));
export const NEW_PASSWORD = text('12 to 1024 characters', 12, 1024);
export const PASSWORD = text('1 to 1024 characters', 1, 1024);
export const ADDRESS = text('a URL of at most 2048 ASCII characters', 1, 2048, isAsciiWord);
export const TOKEN = text('1 to 4096 ASCII characters without spaces', 1, 4096, isAsciiWord);
export const SCOPE_LIST = listOf(oneOf(SCOPES), 1, SCOPES.length);
export const GRANT_LIST = listOf(oneOf(GRANTS), 1, GRANTS.length);
export const REDIRECT_URIS = listOf(
  text('an https:// URL (or http:// to localhost) with no fragment or password', 1, 2048, isRedirectUri),
  0,
  20,
);
export const REVISION = kind(
  { type: 'integer', minimum: 1 },
  'a whole number from 1',
  (value) => Number.isSafeInteger(value) && (value as number) >= 1,
);
export const HOURS = kind(
  { type: 'number', minimum: 0, maximum: 1_000_000 },
  'a number from 0 to 1000000',
  (value) => typeof value === 'number' && value >= 0 && value <= 1_000_000,
);

// These have no checks: they are only given out, or have a parser of their own.
export const TEXT: Kind = { schema: { type: 'string' } };
export const TIME: Kind = { schema: { type: 'string', format: 'date-time' } };
export const OBJECT: Kind = { schema: { type: 'object' } };
export const nested = (shape: Shape): Kind => ({ schema: schemaOf(shape) });
export const many = (shape: Shape): Kind => ({ schema: { type: 'array', items: schemaOf(shape) } });

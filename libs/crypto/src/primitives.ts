import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  hash,
  randomBytes,
  randomUUID,
  type KeyObject,
} from 'node:crypto';

/** What is sealed begins with a random nonce of this length. */
export const NONCE_BYTES = 12;
const TAG_BYTES = 16;
export const SEAL_OVERHEAD = NONCE_BYTES + TAG_BYTES;

// One call for many values: each call into the generator costs more than the bytes do.
let entropy = Buffer.alloc(0);
function random(length: number): Buffer {
  if (entropy.length < length) entropy = randomBytes(4096);
  const bytes = entropy.subarray(0, length);
  entropy = entropy.subarray(length);
  return bytes;
}

export const newKey = (): Buffer => random(32);

export const newSecret = (prefix = ''): string => prefix + newKey().toString('base64url');

/** A version 7 UUID. Ids that grow with time keep index inserts on the same few pages. */
export function newId(): string {
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

export const isId = (text: string): boolean => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(text);

export const sha256 = (data: string | Buffer): string => hash('sha256', data);

/** A key that is used often is a `KeyObject`, which saves copying it at each use. */
type Key = Buffer | KeyObject;

export const hmac = (key: Key, data: string): Buffer => createHmac('sha256', key).update(data).digest();

/** AES-256-GCM. `place` says where the result is stored, so that it opens nowhere else. */
export function seal(key: Key, place: string, plain: Buffer | string): Buffer {
  const nonce = random(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(place));
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

/** Throws when the key or the place is wrong, or a byte was changed. */
export function open(key: Key, place: string, sealed: Uint8Array): Buffer {
  const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
  decipher.setAAD(Buffer.from(place)).setAuthTag(sealed.subarray(-TAG_BYTES));
  const plain = decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
  decipher.final();
  return plain;
}

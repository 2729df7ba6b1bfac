import { createPrivateKey, createSecretKey, type KeyObject } from 'node:crypto';
import type { MasterKey } from './master-key';
import { hmac, newKey } from './primitives';

const NAMES = ['installation', 'lookup', 'token', 'link', 'session', 'card', 'audit', 'environment', 'oauth'] as const;
type KeyName = (typeof NAMES)[number];

/** Stores the proposed keys whose names are new, and returns all that are stored. */
type KeyStore = (proposed: WrappedKey[]) => Promise<WrappedKey[]>;
interface WrappedKey {
  name: string;
  wrapped: Buffer;
}

// The DER that precedes a raw Ed25519 seed in PKCS #8 (RFC 8410).
const ED25519_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** The installation's long-lived keys. They are random, so a new master key changes no token, link or signature. */
export class Keyring {
  private constructor(
    readonly master: MasterKey,
    private readonly keys: ReadonlyMap<string, KeyObject>,
  ) {}

  static async open(master: MasterKey, store: KeyStore): Promise<Keyring> {
    // Opening what exists comes first, so that a wrong master key stores nothing.
    const unwrap = (rows: WrappedKey[]) =>
      new Map(rows.map(({ name, wrapped }) => [name, createSecretKey(master.unwrap(name, wrapped))]));
    const existing = unwrap(await store([]));
    const missing = NAMES.filter((name) => !existing.has(name));
    if (missing.length === 0) return new Keyring(master, existing);
    return new Keyring(
      master,
      unwrap(await store(missing.map((name) => ({ name, wrapped: master.wrap(name, newKey()) })))),
    );
  }

  /** Tells installations apart where they share a Redis or a bucket. Not a secret. */
  get installationId(): string {
    return this.derive('installation').toString('hex', 0, 8);
  }

  /** A keyed digest of `subject`: a look-up value, a signature or a further key. */
  derive(name: KeyName, ...subject: unknown[]): Buffer {
    return hmac(this.keys.get(name)!, JSON.stringify(subject));
  }

  signingKey(name: 'card' | 'audit' | 'oauth'): KeyObject {
    return createPrivateKey({ key: Buffer.concat([ED25519_PREFIX, this.derive(name)]), format: 'der', type: 'pkcs8' });
  }
}

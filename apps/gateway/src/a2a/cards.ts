import { agentCard, type CardFacts, type Dialect, type Endpoint } from '@blotter/a2a';
import { Settings } from '@blotter/config';
import { Keyring, sha256 } from '@blotter/crypto';
import { SUPPORTED_MEDIA_TYPES } from '@blotter/documents';
import type { Caller } from '@blotter/identity';
import { BUILT_IN, SkillCatalog } from '@blotter/skills';
import { Injectable } from '@nestjs/common';
import { createPublicKey } from 'node:crypto';
import { oauthFacts } from '../oauth/paths';

export const JWKS_PATH = '/.well-known/jwks.json';

@Injectable()
export class Cards {
  readonly jwks: object;
  private readonly facts: CardFacts;
  private readonly published = new Map<string, { body: string; etag: string }>();

  constructor({ publicUrl, grpcPort }: Settings, keyring: Keyring, catalog: SkillCatalog) {
    const key = keyring.signingKey('card');
    const jwk = createPublicKey(key).export({ format: 'jwk' });
    const kid = sha256(jwk.x!).slice(0, 16);
    this.jwks = { keys: [{ ...jwk, kid, alg: 'EdDSA', use: 'sig' }] };
    this.facts = {
      publicUrl,
      grpcAddress: grpcPort ? `${new URL(publicUrl).hostname}:${grpcPort}` : undefined,
      oauth: oauthFacts(publicUrl),
      skills: catalog.all,
      mediaTypes: SUPPORTED_MEDIA_TYPES,
      signer: { key, kid, jku: publicUrl + JWKS_PATH },
    };
  }

  public(endpoint: Endpoint, dialect: Dialect): { body: string; etag: string } {
    const name = `${endpoint.path} ${dialect.version}`;
    if (!this.published.has(name)) {
      const body = JSON.stringify(agentCard(this.facts, endpoint, dialect));
      this.published.set(name, { body, etag: `"${sha256(body).slice(0, 32)}"` });
    }
    return this.published.get(name)!;
  }

  /** The card with just the skills that this caller may use. */
  extended({ scopes }: Caller, endpoint: Endpoint, dialect: Dialect): object {
    const skills = this.facts.skills.filter(({ id }) => id !== BUILT_IN.restore.id || scopes.includes('restore'));
    return agentCard({ ...this.facts, skills }, endpoint, dialect);
  }
}

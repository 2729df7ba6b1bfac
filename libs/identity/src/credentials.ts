import { cached } from '@blotter/async';
import { logError } from '@blotter/config';
import { sha256 } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { BlotterError } from '@blotter/errors';
import { Injectable } from '@nestjs/common';
import { CACHE_MS, requireScopes, type Caller, type Scope } from './caller';

const LAST_USED_PRECISION_MS = 60_000;

export const missingCredential = (detail = 'Send one in X-API-Key or as Authorization: Bearer.'): BlotterError =>
  new BlotterError('unauthenticated', `Unauthorized: API key or OAuth token required. ${detail}`);

interface Holder extends Pick<Caller, 'principalId' | 'scopes'> {
  organization: { id: string; apiEnabled: boolean };
}

/** Says who presents a secret. Secrets are long and random, so a plain hash of each is all that is stored. */
@Injectable()
export class Credentials {
  private readonly byHash = cached(CACHE_MS, (secretHash) => this.lookUp(secretHash));

  constructor(private readonly db: Database) {}

  authenticate(secret: string): Promise<Caller> {
    return this.byHash(sha256(secret));
  }

  private async lookUp(secretHash: string): Promise<Caller> {
    const holder = (await this.keyHolder(secretHash)) ?? (await this.tokenHolder(secretHash));
    if (!holder) throw missingCredential('The one sent is unknown, expired or revoked.');
    const { organization, principalId, scopes } = holder;
    if (!organization.apiEnabled) {
      throw new BlotterError(
        'forbidden',
        'External API access is not enabled for this organization. An admin who is signed in can switch it on, as can `blotter org enable`.',
      );
    }
    const confirm = async () => requireScopes(await this.byHash(secretHash), scopes);
    return { organizationId: organization.id, principalId, scopes, confirm };
  }

  private async keyHolder(secretHash: string): Promise<Holder | undefined> {
    const key = await this.db.prisma.apiKey.findUnique({ where: { secretHash }, include: { organization: true } });
    if (!key || key.revokedAt) return undefined;
    if (Date.now() - (key.lastUsedAt?.getTime() ?? 0) > LAST_USED_PRECISION_MS) {
      this.db.prisma.apiKey
        .update({ where: { id: key.id }, data: { lastUsedAt: new Date() } })
        .catch((error) => logError("A key's last use was not saved", error));
    }
    return { organization: key.organization, principalId: key.id, scopes: key.scopes as Scope[] };
  }

  private async tokenHolder(idHash: string): Promise<Holder | undefined> {
    const token = await this.db.prisma.oauthRecord.findUnique({
      where: { idHash, kind: { in: ['AccessToken', 'ClientCredentials'] }, expiresAt: { gt: new Date() } },
      select: { user: true, client: { include: { organization: true } } },
    });
    if (!token?.client || token.client.revokedAt || token.user?.revokedAt) return undefined;
    const { client, user } = token;
    return {
      organization: client.organization,
      // The pair, so that a client sees neither what its user sent elsewhere nor what its other users sent.
      principalId: user ? `${user.id}.${client.id}` : client.id,
      scopes: !user || user.scopes.includes('a2a') ? ['a2a'] : [],
    };
  }
}

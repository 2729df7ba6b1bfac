import { cached } from '@blotter/async';
import { logError } from '@blotter/config';
import { sha256 } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { BlotterError } from '@blotter/errors';
import { Injectable } from '@nestjs/common';
import { CACHE_MS, type Caller, type Scope } from './caller';

const LAST_USED_PRECISION_MS = 60_000;

export const missingCredential = (detail = 'Send one in X-API-Key or as Authorization: Bearer.'): BlotterError =>
  new BlotterError('unauthenticated', `Unauthorized: API key or OAuth token required. ${detail}`);

/** Says who presents a secret. Secrets are long and random, so a plain hash of each is all that is stored. */
@Injectable()
export class Credentials {
  private readonly byHash = cached(CACHE_MS, (secretHash) => this.lookUp(secretHash));

  constructor(private readonly db: Database) {}

  authenticate(secret: string): Promise<Caller> {
    return this.byHash(sha256(secret));
  }

  private async lookUp(secretHash: string): Promise<Caller> {
    const key = await this.db.prisma.apiKey.findUnique({ where: { secretHash }, include: { organization: true } });
    if (!key || key.revokedAt) throw missingCredential('The one sent is unknown, expired or revoked.');
    if (!key.organization.apiEnabled) {
      throw new BlotterError(
        'forbidden',
        'External API access is not enabled for this organization. An admin can switch it on.',
      );
    }
    if (Date.now() - (key.lastUsedAt?.getTime() ?? 0) > LAST_USED_PRECISION_MS) {
      this.db.prisma.apiKey
        .update({ where: { id: key.id }, data: { lastUsedAt: new Date() } })
        .catch((error) => logError("A key's last use was not saved", error));
    }
    return {
      organizationId: key.organizationId,
      principalId: key.id,
      scopes: key.scopes as Scope[],
      confirm: () => this.byHash(secretHash),
    };
  }
}

import { Keyring, sha256 } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { Injectable } from '@nestjs/common';
import { openJson, sealJson } from './rows';

const SWEEP_EVERY_MS = 60_000;

interface Payload {
  clientId?: string;
  accountId?: string;
  grantId?: string;
}

/** The OAuth server's tokens, codes, grants and requests for consent. No row gives its secret back. */
@Injectable()
export class OAuthRecords {
  private sweptAt = 0;

  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
  ) {}

  async save(kind: string, id: string, payload: Payload, seconds: number): Promise<void> {
    await this.sweep();
    const idHash = sha256(id);
    const { clientId, accountId: userId, grantId } = payload;
    const update = {
      // `jti` repeats the id.
      sealed: sealJson(this.key, idHash, { ...payload, jti: undefined }),
      expiresAt: new Date(Date.now() + seconds * 1000),
    };
    const create = { idHash, kind, clientId, userId, grantHash: grantId && sha256(grantId), ...update };
    await this.db.prisma.oauthRecord.upsert({ where: { idHash }, create, update });
  }

  async find<T extends Payload>(kind: string, id: string): Promise<T | undefined> {
    const idHash = sha256(id);
    const row = await this.db.prisma.oauthRecord.findUnique({ where: { idHash, kind, expiresAt: { gt: new Date() } } });
    return row ? { ...openJson<T>(this.key, idHash, row.sealed), jti: id, consumed: row.consumed } : undefined;
  }

  /** Of calls made at once, on any gateways, one is told true. */
  async consume(id: string): Promise<boolean> {
    const used = await this.db.query(
      'UPDATE oauth_records SET consumed = true WHERE id_hash = $1 AND NOT consumed RETURNING kind',
      [sha256(id)],
    );
    return used.length > 0;
  }

  async remove(id: string): Promise<void> {
    await this.db.prisma.oauthRecord.deleteMany({ where: { idHash: sha256(id) } });
  }

  async removeIssuedUnder(kind: string, grantId: string): Promise<void> {
    await this.db.prisma.oauthRecord.deleteMany({ where: { kind, grantHash: sha256(grantId) } });
  }

  private get key(): Buffer {
    return this.keyring.derive('oauth', 'records');
  }

  private async sweep(): Promise<void> {
    if (Date.now() - this.sweptAt < SWEEP_EVERY_MS) return;
    this.sweptAt = Date.now();
    await this.db.prisma.oauthRecord.deleteMany({ where: { expiresAt: { lt: new Date() } } });
  }
}

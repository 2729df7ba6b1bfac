import { Database, type Prisma } from '@blotter/db';
import { BlotterError } from '@blotter/errors';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../caller';
import type { ConsentList } from '../views';
import { actEverywhere } from './act';

/** A consent lasts as long as the code or the token that it gave. An admin sees all, and anyone else their own. */
@Injectable()
export class Consents {
  constructor(private readonly db: Database) {}

  async list(caller: Caller): Promise<ConsentList> {
    const rows = await this.db.prisma.oauthRecord.findMany({
      where: inForceFor(caller),
      include: { user: true, client: true },
      orderBy: { expiresAt: 'desc' },
      distinct: 'grantHash',
    });
    const consents = rows.map(({ grantHash, user, client, expiresAt }) => ({
      id: grantHash!,
      userId: user!.id,
      email: user!.email,
      clientId: client!.id,
      clientName: client!.name,
      expiresAt,
    }));
    return { consents };
  }

  async withdraw(caller: Caller, id: string): Promise<void> {
    const where = { ...inForceFor(caller), grantHash: id };
    const record = /^[\w-]+$/.test(id) ? await this.db.prisma.oauthRecord.findFirst({ where }) : null;
    if (!record) throw new BlotterError('not-found', 'There is no such consent. It may have ended by itself.');
    const { userId, clientId } = record;
    await actEverywhere(this.db, caller, 'oauth-client.consent-withdrawn', { userId, clientId }, (tx) =>
      tx.oauthRecord.deleteMany({ where: { OR: [{ grantHash: id }, { idHash: id }] } }),
    );
  }
}

const inForceFor = ({ organizationId, principalId, scopes }: Caller): Prisma.OauthRecordWhereInput => ({
  kind: { in: ['AuthorizationCode', 'AccessToken'] },
  consumed: false,
  expiresAt: { gt: new Date() },
  client: { organizationId, revokedAt: null },
  // A token's principal is a user's id and a client's, and so is no user.
  user: {
    revokedAt: null,
    ...(!scopes.includes('admin') && { id: { in: principalId.includes('.') ? [] : [principalId] } }),
  },
});

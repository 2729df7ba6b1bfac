import { isId, newId, newSecret, sha256 } from '@blotter/crypto';
import { Database, type Prisma, type Transaction } from '@blotter/db';
import { invalid } from '@blotter/errors';
import { Injectable } from '@nestjs/common';
import type { OAuthClientInput } from '../inputs';
import { OLDEST_FIRST } from '../rows';
import type { OAuthClientList, OAuthClientView, OAuthClientWithSecret } from '../views';
import { act, type Admin } from './act';
import { Revocables, type Where } from './revocable';

export type OAuthClient = Prisma.OauthClientGetPayload<{ include: { organization: true } }>;

const newClientSecret = (): string => newSecret('blc_');

@Injectable()
export class OAuthClients extends Revocables<Prisma.OauthClientModel, OAuthClientView> {
  constructor(db: Database) {
    super(db, { noun: 'oauth-client', idName: 'clientId' });
  }

  async list({ organizationId }: Admin): Promise<OAuthClientList> {
    const rows = await this.db.prisma.oauthClient.findMany({ where: { organizationId }, orderBy: OLDEST_FIRST });
    return { clients: rows.map((row) => this.view(row)) };
  }

  async create(admin: Admin, input: OAuthClientInput): Promise<OAuthClientWithSecret> {
    const { name, grants, allowedRedirectUris: redirectUris } = input;
    if (grants.includes('authorization_code') && redirectUris.length === 0)
      throw invalid('allowedRedirectUris needs a URL, unless grants is ["client_credentials"].');
    const [id, clientSecret] = [newId(), newClientSecret()];
    const data = {
      id,
      organizationId: admin.organizationId,
      name,
      grants,
      redirectUris,
      secretHash: sha256(clientSecret),
    };
    const row = await act(this.db, admin, 'oauth-client.created', { clientId: id, grants }, (tx) =>
      tx.oauthClient.create({ data }),
    );
    return { ...this.view(row), clientSecret };
  }

  /** The old secret may have leaked, so the tokens that it got end with it. */
  async rotate(admin: Admin, id: string): Promise<OAuthClientWithSecret> {
    const clientSecret = newClientSecret();
    const client = await this.change(admin, id, 'rotated', {}, (tx) =>
      tx.oauthClient.update({ where: { id }, data: { secretHash: sha256(clientSecret), records: { deleteMany: {} } } }),
    );
    return { ...client, clientSecret };
  }

  /** The client that a request names, of whichever organization, unless it is revoked. */
  async active(id: string): Promise<OAuthClient | null> {
    if (!isId(id)) return null;
    return this.db.prisma.oauthClient.findUnique({ where: { id, revokedAt: null }, include: { organization: true } });
  }

  recordConsent(user: Admin, clientId: string): Promise<void> {
    return act(this.db, user, 'oauth-client.authorized', { clientId }, () => Promise.resolve());
  }

  protected find(tx: Transaction, where: Where) {
    return tx.oauthClient.findUnique({ where });
  }

  protected markRevoked(tx: Transaction, id: string, revokedAt: Date) {
    return tx.oauthClient.update({ where: { id }, data: { revokedAt } });
  }

  protected view({ id, name, redirectUris, grants, createdAt, revokedAt }: Prisma.OauthClientModel): OAuthClientView {
    return { clientId: id, name, allowedRedirectUris: redirectUris, grants, createdAt, revokedAt };
  }
}

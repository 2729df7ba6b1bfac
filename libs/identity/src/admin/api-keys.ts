import { newId, newSecret, sha256 } from '@blotter/crypto';
import { Database, type Prisma, type Transaction } from '@blotter/db';
import { Injectable } from '@nestjs/common';
import type { KeyInput } from '../inputs';
import { OLDEST_FIRST } from '../rows';
import type { KeyList, KeyView, KeyWithSecret } from '../views';
import { act, type Admin } from './act';
import { Revocables, type Where } from './revocable';

export const newApiKey = (): string => newSecret('blt_');

@Injectable()
export class ApiKeys extends Revocables<Prisma.ApiKeyModel, KeyView> {
  constructor(db: Database) {
    super(db, { noun: 'key', idName: 'keyId' });
  }

  async list({ organizationId }: Admin): Promise<KeyList> {
    const rows = await this.db.prisma.apiKey.findMany({ where: { organizationId }, orderBy: OLDEST_FIRST });
    return { keys: rows.map((row) => this.view(row)) };
  }

  async create(admin: Admin, { name, scopes }: KeyInput): Promise<KeyWithSecret> {
    const [id, apiKey] = [newId(), newApiKey()];
    const data = { id, organizationId: admin.organizationId, name, scopes, secretHash: sha256(apiKey) };
    const row = await act(this.db, admin, 'key.created', { keyId: id, scopes }, (tx) => tx.apiKey.create({ data }));
    return { ...this.view(row), apiKey };
  }

  /** The id stays, and with it the principal. */
  async rotate(admin: Admin, id: string): Promise<KeyWithSecret> {
    const apiKey = newApiKey();
    const key = await this.change(admin, id, 'rotated', {}, (tx) =>
      tx.apiKey.update({ where: { id }, data: { secretHash: sha256(apiKey) } }),
    );
    return { ...key, apiKey };
  }

  protected find(tx: Transaction, where: Where) {
    return tx.apiKey.findUnique({ where });
  }

  protected markRevoked(tx: Transaction, id: string, revokedAt: Date) {
    return tx.apiKey.update({ where: { id }, data: { revokedAt } });
  }

  protected view({ id, name, scopes, createdAt, lastUsedAt, revokedAt }: Prisma.ApiKeyModel): KeyView {
    return { id, name, scopes, createdAt, lastUsedAt, revokedAt };
  }
}

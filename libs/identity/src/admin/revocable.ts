import type { Database, Transaction } from '@blotter/db';
import { invalid } from '@blotter/errors';
import { found } from '../rows';
import { actEverywhere, type Admin } from './act';
import { requireAnAdmin } from './checks';

export interface Where {
  id: string;
  organizationId: string;
}

/** What keys, users and OAuth clients share. They are revoked and never deleted, since the log names them. */
export abstract class Revocables<Row extends { revokedAt: Date | null; scopes?: string[] }, View> {
  /** `noun` begins the types of its acts, and `idName` names its id in their data. */
  protected constructor(
    protected readonly db: Database,
    private readonly names: { noun: string; idName: string },
  ) {}

  protected abstract find(tx: Transaction, where: Where): Promise<Row | null>;
  protected abstract markRevoked(tx: Transaction, id: string, revokedAt: Date): Promise<Row>;
  protected abstract view(row: Row): View;

  async revoke(admin: Admin, id: string): Promise<View> {
    const row = await this.own(this.db.prisma, admin, id);
    if (row.revokedAt) return this.view(row);
    const { noun, idName } = this.names;
    return actEverywhere(this.db, admin, `${noun}.revoked`, { [idName]: id }, async (tx) => {
      const revoked = await this.markRevoked(tx, id, new Date());
      if (revoked.scopes?.includes('admin')) await requireAnAdmin(tx, admin.organizationId);
      return this.view(revoked);
    });
  }

  /** Changes one that is not revoked. */
  protected change(
    admin: Admin,
    id: string,
    verb: string,
    data: object,
    work: (tx: Transaction, before: Row) => Promise<Row>,
  ): Promise<View> {
    const { noun, idName } = this.names;
    return actEverywhere(this.db, admin, `${noun}.${verb}`, { [idName]: id, ...data }, async (tx) => {
      const before = await this.own(tx, admin, id);
      if (before.revokedAt) throw invalid(`The ${noun} is revoked. Make a new one.`);
      return this.view(await work(tx, before));
    });
  }

  private own(tx: Transaction, { organizationId }: Admin, id: string): Promise<Row> {
    return found(this.names.noun, id, () => this.find(tx, { id, organizationId }));
  }
}

import { newId } from '@blotter/crypto';
import { Database, type Prisma, type Transaction } from '@blotter/db';
import { invalid } from '@blotter/errors';
import { Injectable } from '@nestjs/common';
import type { PasswordReset, UserChange, UserInput } from '../inputs';
import { OLDEST_FIRST } from '../rows';
import { hashPassword, randomPassword } from '../sign-in/passwords';
import type { UserList, UserView, UserWithSecret } from '../views';
import { act, type Admin } from './act';
import { requireAnAdmin, requireRevision } from './checks';
import { Revocables, type Where } from './revocable';

export const userView = ({ id, revision, email, scopes, createdAt, revokedAt }: Prisma.UserModel): UserView => ({
  id,
  revision,
  email,
  scopes,
  createdAt,
  revokedAt,
});

@Injectable()
export class Users extends Revocables<Prisma.UserModel, UserView> {
  protected readonly view = userView;

  constructor(db: Database) {
    super(db, { noun: 'user', idName: 'userId' });
  }

  async list({ organizationId }: Admin): Promise<UserList> {
    const rows = await this.db.prisma.user.findMany({ where: { organizationId }, orderBy: OLDEST_FIRST });
    return { users: rows.map(userView) };
  }

  async create(admin: Admin, input: UserInput): Promise<UserWithSecret> {
    const { passwordHash, shown } = await passwordOf(input);
    const [id, { scopes }] = [newId(), input];
    const account = { organizationId: admin.organizationId, email: input.email.toLowerCase(), revokedAt: null };
    const row = await act(this.db, admin, 'user.created', { userId: id, scopes }, async (tx) => {
      if (await tx.user.findFirst({ where: account }))
        throw invalid(
          'email is that of another user of this organization. Reset their password, or revoke them first.',
        );
      return tx.user.create({ data: { id, ...account, scopes, passwordHash } });
    });
    return { ...userView(row), ...shown };
  }

  update(admin: Admin, id: string, { scopes, revision }: UserChange): Promise<UserView> {
    return this.change(admin, id, 'updated', { scopes }, async (tx, before) => {
      requireRevision('user', before.revision, revision);
      const user = await tx.user.update({ where: { id }, data: { scopes, revision: { increment: 1 } } });
      if (before.scopes.includes('admin')) await requireAnAdmin(tx, admin.organizationId);
      return user;
    });
  }

  /** Ends all that the old password opened: sessions, codes and tokens. */
  async setPassword(admin: Admin, id: string, input: PasswordReset): Promise<UserWithSecret> {
    const { passwordHash, shown } = await passwordOf(input);
    const data = { passwordHash, sessions: { deleteMany: {} }, oauthRecords: { deleteMany: {} } };
    const user = await this.change(admin, id, 'password-set', {}, (tx) => tx.user.update({ where: { id }, data }));
    return { ...user, ...shown };
  }

  protected find(tx: Transaction, where: Where) {
    return tx.user.findUnique({ where });
  }

  protected markRevoked(tx: Transaction, id: string, revokedAt: Date) {
    return tx.user.update({ where: { id }, data: { revokedAt } });
  }
}

/** A password that was given is not echoed. */
async function passwordOf({ password: given }: PasswordReset) {
  const password = given ?? randomPassword();
  return { passwordHash: await hashPassword(password), shown: given === undefined ? { password } : {} };
}

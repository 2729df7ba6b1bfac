import { cached } from '@blotter/async';
import { Keyring, newSecret, sha256 } from '@blotter/crypto';
import { Database, type Prisma } from '@blotter/db';
import { BlotterError } from '@blotter/errors';
import { Injectable } from '@nestjs/common';
import { userView } from '../admin/users';
import { CACHE_MS, outliveCaches, requireScopes, type Caller, type Scope } from '../caller';
import { missingCredential } from '../credentials';
import type { SignInInput } from '../inputs';
import { OLDEST_FIRST } from '../rows';
import type { SessionView } from '../views';
import { hashPassword, isPassword } from './passwords';
import { Throttle } from './throttle';

export const SESSION_SECONDS = 12 * 3600;

export interface Session {
  caller: Caller;
  view: SessionView;
}

/** Users who are signed in. Their access is not external, so it outlasts an organization's API being switched off. */
@Injectable()
export class Sessions {
  private readonly byHash = cached(CACHE_MS, (secretHash) => this.lookUp(secretHash));

  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
    private readonly throttle: Throttle,
  ) {}

  /** Gives the new session's secret. */
  async signIn(input: SignInInput, address: string): Promise<string> {
    const { id: userId, passwordHash } = await this.verify(input, address);
    const secret = newSecret();
    await this.db.prisma.session.deleteMany({ where: { expiresAt: { lt: new Date() } } });
    // A password that was replaced while it was being checked opens no session.
    await this.db.query(
      `INSERT INTO sessions SELECT $1, id, now() + make_interval(secs => $2)
       FROM users WHERE id = $3 AND password_hash = $4 FOR SHARE`,
      [sha256(secret), SESSION_SECONDS, userId, passwordHash],
    );
    return secret;
  }

  async verify({ password, organizationId, ...input }: SignInInput, address: string): Promise<Prisma.UserModel> {
    const email = input.email.toLowerCase();
    const where = { email, organizationId, revokedAt: null };
    const users = await this.db.prisma.user.findMany({ where, orderBy: OLDEST_FIRST });
    // An unknown email takes as long as a wrong password, and is locked out alike.
    if (users.length === 0)
      await this.throttle.attempt(address, [{ passwordHash: email }], () => hashPassword(password).then(() => false));
    const user =
      users.length > 0 &&
      (await this.throttle.attempt(address, users, ({ passwordHash }) => isPassword(password, passwordHash)));
    if (!user) throw new BlotterError('unauthenticated', 'The email or the password is wrong.');
    return user;
  }

  find(secret: string): Promise<Session> {
    return this.byHash(sha256(secret));
  }

  async signOut(secret: string): Promise<void> {
    await this.db.prisma.session.deleteMany({ where: { secretHash: sha256(secret) } });
    await outliveCaches();
  }

  private async lookUp(secretHash: string): Promise<Session> {
    const session = await this.db.prisma.session.findUnique({
      where: { secretHash, expiresAt: { gt: new Date() }, user: { revokedAt: null } },
      include: { user: { include: { organization: true } } },
    });
    if (!session) throw missingCredential('The session has ended. Sign in again.');
    const { user, expiresAt } = session;
    const scopes = user.scopes as Scope[];
    const confirm = async () => requireScopes((await this.byHash(secretHash)).caller, scopes);
    const csrfToken = this.keyring.derive('session', 'csrf', secretHash).toString('base64url');
    return {
      caller: { organizationId: user.organizationId, principalId: user.id, scopes, confirm },
      view: { user: userView(user), organization: user.organization, csrfToken, expiresAt },
    };
  }
}

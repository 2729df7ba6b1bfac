import { Keyring } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { BlotterError } from '@blotter/errors';
import { Injectable } from '@nestjs/common';

// An office shares an address, so its window is short.
const LIMITS = { address: { failures: 60, seconds: 60 }, account: { failures: 10, seconds: 900 } };

export class ThrottledError extends BlotterError {
  constructor(readonly retryAfterSeconds: number) {
    super('rate-limited', `Too many failed sign-ins. Try again in ${Math.ceil(retryAfterSeconds / 60)} min.`);
  }
}

/** Limits the guessing of passwords. It counts in PostgreSQL, so neither another gateway nor a wiped Redis starts it anew. */
@Injectable()
export class Throttle {
  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
  ) {}

  /**
   * Gives the first account that has the password. A guess counts as failed from its start, so guesses made at once do
   * not slip past the limit. Each account has a count of its own, under its password's hash: a new password ends a
   * lock-out, and nothing that a namesake in another organization does can.
   */
  async attempt<Account extends { passwordHash: string }>(
    address: string,
    accounts: Account[],
    hasPassword: (account: Account) => Promise<boolean>,
  ): Promise<Account | undefined> {
    await this.db.query('DELETE FROM sign_in_failures WHERE expires_at <= now()');
    const from = await this.count('address', address);
    if (from.refusal) throw from.refusal;
    let refusal: ThrottledError | undefined;
    for (const account of accounts) {
      const guess = await this.count('account', account.passwordHash);
      refusal ??= guess.refusal;
      if (guess.refusal || !(await hasPassword(account))) continue;
      await this.db.query('UPDATE sign_in_failures SET count = count - 1 WHERE key IN ($1, $2)', [from.key, guess.key]);
      return account;
    }
    if (refusal) throw refusal;
    return undefined;
  }

  private async count(kind: keyof typeof LIMITS, name: string): Promise<{ key: Buffer; refusal?: ThrottledError }> {
    const key = this.keyring.derive('session', kind, name);
    const { failures, seconds } = LIMITS[kind];
    const [row] = await this.db.query<{ count: number; wait: number }>(
      `INSERT INTO sign_in_failures AS f VALUES ($1, 1, now() + make_interval(secs => $2))
       ON CONFLICT (key) DO UPDATE SET count = f.count + 1
       RETURNING count, ceil(extract(epoch FROM expires_at - now()))::int AS wait`,
      [key, seconds],
    );
    return { key, refusal: row!.count > failures ? new ThrottledError(Math.max(1, row!.wait)) : undefined };
  }
}

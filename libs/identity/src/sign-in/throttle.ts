import { Keyring } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { BlotterError } from '@blotter/errors';
import { Injectable } from '@nestjs/common';

// An office shares an address, so its window is short.
const LIMITS = { address: { failures: 60, seconds: 60 }, email: { failures: 10, seconds: 900 } };

type Source = Record<keyof typeof LIMITS, string>;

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

  /** A guess counts as failed from its start, so guesses made at once do not slip past the limit. */
  async attempt<T>(source: Source, guess: () => Promise<T | undefined>): Promise<T | undefined> {
    await this.db.query('DELETE FROM sign_in_failures WHERE expires_at <= now()');
    const keys = [await this.count('address', source), await this.count('email', source)];
    const result = await guess();
    // Only this attempt is taken back: the same email in another organization must not clear the count.
    for (const key of result ? keys : [])
      await this.db.query('UPDATE sign_in_failures SET count = count - 1 WHERE key = $1', [key]);
    return result;
  }

  private async count(kind: keyof Source, source: Source): Promise<Buffer> {
    const key = this.keyring.derive('session', kind, source[kind]);
    const { failures, seconds } = LIMITS[kind];
    const [row] = await this.db.query<{ count: number; wait: number }>(
      `INSERT INTO sign_in_failures AS f VALUES ($1, 1, now() + make_interval(secs => $2))
       ON CONFLICT (key) DO UPDATE SET count = f.count + 1
       RETURNING count, ceil(extract(epoch FROM expires_at - now()))::int AS wait`,
      [key, seconds],
    );
    if (row!.count > failures) throw new ThrottledError(Math.max(1, row!.wait));
    return key;
  }
}

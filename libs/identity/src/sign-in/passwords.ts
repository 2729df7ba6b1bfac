import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

// 32 MB a hash. The cost is stored with each hash, so it can be raised.
const COST = [2 ** 15, 8, 3];

export const randomPassword = (): string => randomBytes(18).toString('base64url');

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  return ['scrypt', COST.join(','), salt, (await derive(password, salt, COST)).toString('base64url')].join('$');
}

export async function isPassword(password: string, stored: string): Promise<boolean> {
  const [, cost = '', salt = '', hash = ''] = stored.split('$');
  return timingSafeEqual(await derive(password, salt, cost.split(',').map(Number)), Buffer.from(hash, 'base64url'));
}

let queue: Promise<unknown> = Promise.resolve();

/** One at a time, so that a flood of sign-ins leaves the thread pool to everything else. */
function derive(password: string, salt: string, [N, r, p]: number[]): Promise<Buffer> {
  const run = () =>
    new Promise<Buffer>((resolve, reject) =>
      scrypt(password.normalize('NFKC'), salt, 32, { N, r, p, maxmem: 2 ** 28 }, (error, key) =>
        error ? reject(error) : resolve(key),
      ),
    );
  return (queue = queue.then(run, run));
}

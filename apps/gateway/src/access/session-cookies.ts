import { Settings } from '@blotter/config';
import { sha256 } from '@blotter/crypto';
import { BlotterError } from '@blotter/errors';
import {
  missingCredential,
  SESSION_SECONDS,
  Sessions,
  ThrottledError,
  type Session,
  type SignInInput,
} from '@blotter/identity';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { first, type Request } from '../http/request';

/** Carries a session in a cookie, and keeps other sites from riding on it. */
@Injectable()
export class SessionCookies {
  readonly name: string;
  private readonly attributes: string;
  private readonly origin: string;

  constructor(
    private readonly sessions: Sessions,
    { publicUrl }: Settings,
  ) {
    const secure = publicUrl.startsWith('https:');
    // The prefix keeps a sibling domain from planting its own session.
    this.name = `${secure ? '__Host-' : ''}blotter_session`;
    // Lax, since a user arrives at the consent page from the client's site.
    this.attributes = `Path=/; HttpOnly; SameSite=Lax${secure ? '; Secure' : ''}`;
    this.origin = new URL(publicUrl).origin;
  }

  secretIn({ headers }: Request): string | undefined {
    const pair = headers.cookie?.split(';').find((each) => each.trimStart().startsWith(`${this.name}=`));
    return pair?.split('=')[1]?.trim() || undefined;
  }

  /** A request that may change something must also bring the session's CSRF token. */
  async sessionOf(request: Request, csrfToken = first(request.headers['x-csrf-token'])): Promise<Session> {
    const secret = this.secretIn(request);
    if (!secret) throw missingCredential('This needs a user who is signed in: POST /api/session.');
    const session = await this.sessions.find(secret);
    if (request.method === 'GET' || request.method === 'HEAD') return session;
    // Hashes are compared, so that the time it takes says nothing of the token.
    if (sha256(csrfToken ?? '') === sha256(session.view.csrfToken)) return session;
    throw new BlotterError(
      'forbidden',
      'The CSRF token is missing or wrong. Send the csrfToken of GET /api/session as X-CSRF-Token.',
    );
  }

  async signIn(request: Request, reply: FastifyReply, input: SignInInput): Promise<Session> {
    // There is no token yet, and another site must not sign the browser in as a user of its choice.
    if (this.isFromElsewhere(request))
      throw new BlotterError('forbidden', "Sign in from Blotter's own pages, not from another site.");
    const secret = await this.sessions.signIn(input, request.ip).catch((error: unknown) => {
      if (error instanceof ThrottledError) reply.header('retry-after', error.retryAfterSeconds);
      throw error;
    });
    this.set(reply, secret, SESSION_SECONDS);
    return this.sessions.find(secret);
  }

  async signOut(request: Request, reply: FastifyReply, csrfToken?: string): Promise<void> {
    await this.sessionOf(request, csrfToken);
    await this.sessions.signOut(this.secretIn(request)!);
    this.set(reply, '', 0);
  }

  private set(reply: FastifyReply, secret: string, seconds: number): void {
    reply.header('set-cookie', `${this.name}=${secret}; Max-Age=${seconds}; ${this.attributes}`);
  }

  private isFromElsewhere({ headers: { origin, host, 'sec-fetch-site': site } }: Request): boolean {
    if (site) return site !== 'same-origin';
    return origin !== undefined && origin !== this.origin && URL.parse(origin)?.host !== host;
  }
}

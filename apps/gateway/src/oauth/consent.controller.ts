import { errorForms } from '@blotter/a2a';
import { BlotterError, hasCode } from '@blotter/errors';
import { OAuthClients, readInput, requireScope, SignInInput, type OAuthClient, type Session } from '@blotter/identity';
import {
  Catch,
  Controller,
  Get,
  Post,
  Req,
  Res,
  UseFilters,
  type ArgumentsHost,
  type ExceptionFilter,
} from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { InteractionResults } from 'oidc-provider';
import { SessionCookies } from '../access/session-cookies';
import { publicError } from '../http/errors';
import type { Request } from '../http/request';
import { answerCookie, pageAfter } from './last-answer';
import { OAuthServer } from './oauth.server';
import { consentPage, errorPage, PAGE_HEADERS, signInPage } from './pages';
import { CONSENT_PATH, SCOPE } from './paths';

class RequestOver extends Error {}

@Catch()
class ErrorPageFilter implements ExceptionFilter {
  catch(thrown: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    if (thrown instanceof RequestOver)
      return show(reply, pageAfter(reply.request.url, reply.request.headers.cookie), 400);
    const error = publicError(thrown);
    show(reply, errorPage(error.message), errorForms(error).http);
  }
}

/** A client's request for access, which waits for a user. */
interface Pending {
  path: string;
  client: OAuthClient;
  redirectUri: string;
}

/** The pages on which a user signs in and answers a client. */
@Controller(`${CONSENT_PATH}/:uid`)
@UseFilters(ErrorPageFilter)
export class ConsentController {
  constructor(
    private readonly server: OAuthServer,
    private readonly clients: OAuthClients,
    private readonly cookies: SessionCookies,
  ) {}

  @Get()
  async ask(@Req() request: Request, @Res() reply: FastifyReply): Promise<void> {
    const { client, redirectUri } = await this.pending(request, reply);
    const session = await this.member(request, client);
    show(reply, session ? consentPage(client, session.view, redirectUri) : signInPage(client));
  }

  @Post()
  async answer(@Req() request: Request, @Res() reply: FastifyReply): Promise<void> {
    const pending = await this.pending(request, reply);
    const form = new URLSearchParams((request.body as Buffer | undefined)?.toString());
    const action = form.get('action');
    if (action === 'sign-in') return this.signIn(request, reply, pending, form);

    const csrfToken = form.get('csrfToken') ?? '';
    const session = await this.member(request, pending.client, csrfToken);
    if (session && action === 'allow') return this.finish(request, reply, await this.grant(session, pending.client));
    if (session && action === 'deny')
      return this.finish(request, reply, { error: 'access_denied', error_description: 'The user refused.' });
    if (session && action === 'sign-out') await this.cookies.signOut(request, reply, csrfToken);
    void reply.redirect(pending.path, 303);
  }

  private async pending(request: Request, reply: FastifyReply): Promise<Pending> {
    const provider = await this.server.provider;
    const interaction = await provider.interactionDetails(request.raw, reply.raw).catch((error: Error) => {
      if (error.name !== 'SessionNotFound') throw error;
    });
    const client = interaction && (await this.clients.active(interaction.params.client_id as string));
    if (!client || interaction.uid !== request.params.uid) throw new RequestOver();
    return {
      path: `${CONSENT_PATH}/${interaction.uid}`,
      client,
      redirectUri: interaction.params.redirect_uri as string,
    };
  }

  /** The session, if it is that of a user of the client's organization. */
  private async member(request: Request, client: OAuthClient, csrfToken?: string): Promise<Session | undefined> {
    const session = await this.cookies.sessionOf(request, csrfToken).catch((error: unknown) => {
      if (!hasCode(error, 'unauthenticated')) throw error;
    });
    return session && session.caller.organizationId === client.organizationId ? session : undefined;
  }

  private async signIn(
    request: Request,
    reply: FastifyReply,
    { client, path }: Pending,
    form: URLSearchParams,
  ): Promise<void> {
    const email = form.get('email') ?? '';
    try {
      const input = { email, password: form.get('password'), organizationId: client.organizationId };
      await this.cookies.signIn(request, reply, readInput(SignInInput, input));
      void reply.redirect(path, 303);
    } catch (error) {
      if (!(error instanceof BlotterError)) throw error;
      show(reply, signInPage(client, email, error.message), errorForms(error).http);
    }
  }

  private async grant({ caller }: Session, client: OAuthClient): Promise<InteractionResults> {
    requireScope(caller, SCOPE);
    const accountId = caller.principalId;
    const grant = new (await this.server.provider).Grant({ accountId, clientId: client.id });
    grant.addOIDCScope(SCOPE);
    await this.clients.recordConsent(caller, client.id);
    return { login: { accountId }, consent: { grantId: await grant.save() } };
  }

  private async finish(request: Request, reply: FastifyReply, result: InteractionResults): Promise<void> {
    const returnTo = await (await this.server.provider).interactionResult(request.raw, reply.raw, result);
    reply.header('set-cookie', answerCookie(request.params.uid!, result.error ? 'deny' : 'allow'));
    // Only the path: the browser stays on the host that has its cookies.
    void reply.redirect(new URL(returnTo).pathname, 303);
  }
}

const show = (reply: FastifyReply, page: string, status = 200): void =>
  void reply.code(status).headers(PAGE_HEADERS).send(page);

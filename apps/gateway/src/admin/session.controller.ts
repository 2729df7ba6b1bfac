import { PasswordChange, Sessions, SessionView, SignInInput, Users } from '@blotter/identity';
import { Controller, Delete, Get, HttpCode, Post, Req, Res, UseGuards } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { SessionCookies } from '../access/session-cookies';
import { SessionGuard, type SessionRequest } from '../access/session.guard';
import type { Request } from '../http/request';
import { Describe, Input } from './decorators';

@Controller('api/session')
export class SessionController {
  constructor(
    private readonly cookies: SessionCookies,
    private readonly sessions: Sessions,
    private readonly users: Users,
  ) {}

  @Post()
  @HttpCode(200)
  @Describe('Sign in, and get the session cookie', SessionView)
  async signIn(
    @Req() request: Request,
    @Res({ passthrough: true }) reply: FastifyReply,
    @Input(SignInInput) input: SignInInput,
  ): Promise<SessionView> {
    return (await this.cookies.signIn(request, reply, input)).view;
  }

  @Get()
  @UseGuards(SessionGuard)
  @Describe('Who is signed in', SessionView)
  get(@Req() { session }: SessionRequest): SessionView {
    return session.view;
  }

  @Delete()
  @HttpCode(204)
  @UseGuards(SessionGuard)
  @Describe('Sign out')
  signOut(@Req() request: Request, @Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    return this.cookies.signOut(request, reply);
  }

  @Post('password')
  @HttpCode(204)
  @UseGuards(SessionGuard)
  @Describe("Change one's own password, which ends all of one's sessions and tokens")
  async changePassword(
    @Req() { session: { caller, view }, ip }: SessionRequest,
    @Input(PasswordChange) change: PasswordChange,
  ): Promise<void> {
    const { organizationId, principalId } = caller;
    await this.sessions.verify({ email: view.user.email, password: change.currentPassword, organizationId }, ip);
    await this.users.setPassword(caller, principalId, change);
  }
}

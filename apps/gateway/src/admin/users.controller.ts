import {
  PasswordReset,
  UserChange,
  UserInput,
  UserList,
  Users,
  UserView,
  UserWithSecret,
  type Caller,
} from '@blotter/identity';
import { Controller, Delete, Get, HttpCode, Param, Patch, Post, UseGuards } from '@nestjs/common';
import { AdminGuard } from '../access/scope.guards';
import { CallerGuard } from '../access/caller.guard';
import { Describe, Input, Who } from './decorators';

@Controller('api/users')
@UseGuards(CallerGuard, AdminGuard)
export class UsersController {
  constructor(private readonly users: Users) {}

  @Get()
  @Describe('List the users', UserList)
  list(@Who() admin: Caller): Promise<UserList> {
    return this.users.list(admin);
  }

  @Post()
  @Describe('Make a user', UserWithSecret)
  create(@Who() admin: Caller, @Input(UserInput) input: UserInput): Promise<UserWithSecret> {
    return this.users.create(admin, input);
  }

  @Patch(':id')
  @Describe('Set the scopes of a user', UserView)
  update(@Who() admin: Caller, @Param('id') id: string, @Input(UserChange) input: UserChange): Promise<UserView> {
    return this.users.update(admin, id, input);
  }

  @Post(':id/password')
  @HttpCode(200)
  @Describe('Set the password of a user, which ends their sessions and tokens', UserWithSecret)
  setPassword(
    @Who() admin: Caller,
    @Param('id') id: string,
    @Input(PasswordReset) input: PasswordReset,
  ): Promise<UserWithSecret> {
    return this.users.setPassword(admin, id, input);
  }

  @Delete(':id')
  @Describe('Revoke a user', UserView)
  revoke(@Who() admin: Caller, @Param('id') id: string): Promise<UserView> {
    return this.users.revoke(admin, id);
  }
}

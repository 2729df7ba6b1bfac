import { ApiKeys, KeyInput, KeyList, KeyView, KeyWithSecret, type Caller } from '@blotter/identity';
import { Controller, Delete, Get, HttpCode, Param, Post, UseGuards } from '@nestjs/common';
import { AdminGuard } from '../access/scope.guards';
import { CallerGuard } from '../access/caller.guard';
import { Describe, Input, Who } from './decorators';

@Controller('api/keys')
@UseGuards(CallerGuard, AdminGuard)
export class KeysController {
  constructor(private readonly keys: ApiKeys) {}

  @Get()
  @Describe('List the API keys', KeyList)
  list(@Who() admin: Caller): Promise<KeyList> {
    return this.keys.list(admin);
  }

  @Post()
  @Describe('Make an API key', KeyWithSecret)
  create(@Who() admin: Caller, @Input(KeyInput) input: KeyInput): Promise<KeyWithSecret> {
    return this.keys.create(admin, input);
  }

  @Post(':id/rotate')
  @HttpCode(200)
  @Describe('Replace the secret of a key, and keep its principal', KeyWithSecret)
  rotate(@Who() admin: Caller, @Param('id') id: string): Promise<KeyWithSecret> {
    return this.keys.rotate(admin, id);
  }

  @Delete(':id')
  @Describe('Revoke a key', KeyView)
  revoke(@Who() admin: Caller, @Param('id') id: string): Promise<KeyView> {
    return this.keys.revoke(admin, id);
  }
}

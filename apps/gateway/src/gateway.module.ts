import { Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { CqrsModule } from '@nestjs/cqrs';
import { A2aModule } from './a2a/a2a.module';
import { AccessModule } from './access/access.module';
import { AdminModule } from './admin/admin.module';
import { ApiModule } from './api/api.module';
import { ConsoleModule } from './console/console.module';
import { ErrorFilter } from './http/error.filter';
import { OAuthModule } from './oauth/oauth.module';
import { OpenAiModule } from './openai/openai.module';
import { PresidioModule } from './presidio/presidio.module';
import { TasksModule } from './tasks/tasks.module';

@Module({
  imports: [
    CqrsModule.forRoot(),
    AccessModule,
    TasksModule,
    A2aModule,
    OpenAiModule,
    PresidioModule,
    ApiModule,
    AdminModule,
    OAuthModule,
    ConsoleModule,
  ],
  providers: [{ provide: APP_FILTER, useClass: ErrorFilter }],
})
export class GatewayModule {}

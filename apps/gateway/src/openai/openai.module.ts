import { Module } from '@nestjs/common';
import { OpenAiController } from './openai.controller';
import { Provider } from './provider';

@Module({ controllers: [OpenAiController], providers: [Provider] })
export class OpenAiModule {}

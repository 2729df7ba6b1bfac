import { Module } from '@nestjs/common';
import { PresidioController } from './presidio.controller';

@Module({ controllers: [PresidioController] })
export class PresidioModule {}

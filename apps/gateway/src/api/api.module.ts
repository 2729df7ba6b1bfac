import { Module } from '@nestjs/common';
import { FilesController } from './files.controller';
import { ProbesController } from './probes.controller';
import { TasksController } from './tasks.controller';

/** What the gateway serves besides A2A. */
@Module({ controllers: [FilesController, ProbesController, TasksController] })
export class ApiModule {}

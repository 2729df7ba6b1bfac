import { AuditTrail } from '@blotter/audit';
import { Organizations } from '@blotter/identity';
import { Module } from '@nestjs/common';
import { AuditController } from './audit.controller';
import { FilesController } from './files.controller';
import { ProbesController } from './probes.controller';
import { TasksController } from './tasks.controller';

/** What the gateway serves besides A2A. */
@Module({
  controllers: [AuditController, FilesController, ProbesController, TasksController],
  providers: [AuditTrail, Organizations],
})
export class ApiModule {}

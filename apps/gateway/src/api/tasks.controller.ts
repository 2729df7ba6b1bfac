import { Controller, Delete, HttpCode, Param, Req, UseGuards } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { CallerGuard } from '../access/caller.guard';
import { Describe } from '../admin/decorators';
import type { CallerRequest } from '../http/request';
import { EraseTask } from '../tasks/end-task';

@Controller('api/tasks')
@UseGuards(CallerGuard)
export class TasksController {
  constructor(private readonly commands: CommandBus) {}

  @Delete(':id')
  @HttpCode(204)
  @Describe('Cancel a task and erase its content now. For admins and for its sender.')
  erase(@Req() { user }: CallerRequest, @Param('id') id: string): Promise<void> {
    return this.commands.execute(new EraseTask(user, id));
  }
}

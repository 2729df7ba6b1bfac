import type { Caller } from '@blotter/identity';
import type { ShownTask } from '@blotter/tasks';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { TaskAccess } from './task-access';

export class GetTask extends Query<ShownTask> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
    readonly historyLength = Infinity,
  ) {
    super();
  }
}

@QueryHandler(GetTask)
export class GetTaskHandler implements IQueryHandler<GetTask> {
  constructor(private readonly access: TaskAccess) {}

  async execute({ caller, id, historyLength }: GetTask): Promise<ShownTask> {
    const { task } = await this.access.load(caller, id);
    return this.access.show(caller, task, { historyLength, artifacts: true });
  }
}

import type { ShownTask } from '@blotter/tasks';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { Visitor } from '../access/memory';
import { TaskAccess } from './task-access';

export class GetTask extends Query<ShownTask> {
  constructor(
    readonly caller: Visitor,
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
    return this.access.show(caller, await this.access.load(caller, id), { historyLength, artifacts: true });
  }
}

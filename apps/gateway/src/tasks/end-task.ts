import { Engine } from '@blotter/engine';
import { EventStore } from '@blotter/event-store';
import { requireScope } from '@blotter/identity';
import type { ShownTask } from '@blotter/tasks';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Visitor } from '../access/memory';
import { TaskAccess } from './task-access';

export class CancelTask extends Command<ShownTask> {
  constructor(
    readonly caller: Visitor,
    readonly id: string,
  ) {
    super();
  }
}

export class EraseTask extends Command<void> {
  constructor(
    readonly caller: Visitor,
    readonly id: string,
  ) {
    super();
  }
}

@CommandHandler(CancelTask)
export class CancelTaskHandler implements ICommandHandler<CancelTask> {
  constructor(
    private readonly engine: Engine,
    private readonly access: TaskAccess,
  ) {}

  async execute({ caller, id }: CancelTask): Promise<ShownTask> {
    const canceled = await this.engine.execute(await this.access.load(caller, id), caller.principalId, {
      type: 'cancel',
    });
    return this.access.show(caller, this.access.own(caller, canceled), { historyLength: 0, artifacts: true });
  }
}

@CommandHandler(EraseTask)
export class EraseTaskHandler implements ICommandHandler<EraseTask> {
  constructor(
    private readonly engine: Engine,
    private readonly store: EventStore,
    private readonly access: TaskAccess,
  ) {}

  async execute({ caller, id }: EraseTask): Promise<void> {
    // Without either scope, a caller may not even learn that the task exists.
    if (!caller.scopes.includes('a2a')) requireScope(caller, 'admin');
    const stored = this.access.check(caller, await this.store.loadEvenIfDamaged(id));
    if (stored.task.sender !== caller.principalId) requireScope(caller, 'admin');
    await this.engine.execute(stored, caller.principalId, { type: 'erase' });
  }
}

import type { ListRequest } from '@blotter/a2a';
import { isId } from '@blotter/crypto';
import { invalid } from '@blotter/errors';
import { EventStore, Heads, type ListPosition } from '@blotter/event-store';
import { Directory, type Caller } from '@blotter/identity';
import { isLive, type ShownTask } from '@blotter/tasks';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { TaskAccess } from './task-access';

export interface TaskPage {
  tasks: ShownTask[];
  nextCursor?: string;
  total?: number;
}

export class ListTasks extends Query<TaskPage> {
  constructor(
    readonly caller: Caller,
    readonly request: ListRequest,
    readonly withTotal: boolean,
  ) {
    super();
  }
}

@QueryHandler(ListTasks)
export class ListTasksHandler implements IQueryHandler<ListTasks> {
  constructor(
    private readonly heads: Heads,
    private readonly store: EventStore,
    private readonly access: TaskAccess,
    private readonly directory: Directory,
  ) {}

  async execute({ caller, request, withTotal }: ListTasks): Promise<TaskPage> {
    const { organizationId } = caller;
    const { workspaceId, contextId, state, changedSince, changedBefore, pageSize, cursor } = request;
    if (workspaceId !== undefined) await this.directory.environment(organizationId, { workspaceId });
    const filter = { organizationId, workspaceId, contextId, state, changedSince, changedBefore };
    const [found, total] = await Promise.all([
      this.heads.list(filter, pageSize + 1, cursor === undefined ? undefined : positionOf(cursor)),
      withTotal ? this.heads.count(filter) : undefined,
    ]);
    const page = found.slice(0, pageSize);
    const loaded = await Promise.all(page.map(({ id }) => this.store.load(id)));
    // A task may have moved on since its head was read.
    const tasks = loaded.flatMap((stored) =>
      stored && isLive(stored.task) && stored.task.state === (state ?? stored.task.state) ? stored.task : [],
    );
    return {
      tasks: await Promise.all(tasks.map((task) => this.access.show(caller, task, request))),
      nextCursor: found.length > pageSize ? cursorOf(page.at(-1)!) : undefined,
      total,
    };
  }
}

const cursorOf = ({ stateAt, id }: ListPosition): string =>
  Buffer.from(`${stateAt.getTime()} ${id}`).toString('base64url');

function positionOf(cursor: string): ListPosition {
  const [time = '', id = ''] = Buffer.from(cursor, 'base64url').toString().split(' ');
  if (!/^\d{1,14}$/.test(time) || !isId(id))
    throw invalid('The pageToken or cursor is not one that a list gave. Pass it on unchanged.');
  return { stateAt: new Date(Number(time)), id };
}

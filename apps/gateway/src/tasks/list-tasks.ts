import type { ListRequest } from '@blotter/a2a';
import { Room } from '@blotter/async';
import { isId } from '@blotter/crypto';
import { invalid } from '@blotter/errors';
import { EventStore, Heads, skipIfLost, type ListPosition } from '@blotter/event-store';
import { Directory } from '@blotter/identity';
import { bytesOf, isLive, type ShownTask } from '@blotter/tasks';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { Visitor } from '../access/memory';
import { TaskAccess, type OwnTask } from './task-access';

// A page ends early, after one task at least, where it would be larger than this.
const MAX_PAGE_BYTES = 16 * 1024 * 1024;

export interface TaskPage {
  tasks: ShownTask[];
  nextCursor?: string;
  total?: number;
}

export class ListTasks extends Query<TaskPage> {
  constructor(
    readonly caller: Visitor,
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
    const loaded = await Promise.all(found.slice(0, pageSize).map(({ id }) => this.store.load(id).catch(skipIfLost)));

    const page: OwnTask[] = [];
    let [bytes, passed] = [0, 0];
    for (const stored of loaded) {
      // A task may have moved on since its head was read.
      if (stored && isLive(stored.task) && stored.task.state === (state ?? stored.task.state)) {
        const size = bytesOf(this.access.piecesFor(caller, stored.task, request));
        if (page.length > 0 && bytes + size > MAX_PAGE_BYTES) break;
        page.push(stored as OwnTask);
        bytes += size;
      }
      passed++;
    }
    await caller.room.take(bytes);
    const shown = page.map((stored) => this.access.show(caller, stored, request, Room.ALREADY_MADE).catch(skipIfLost));
    return {
      tasks: (await Promise.all(shown)).filter((task) => task !== undefined),
      nextCursor: found.length > passed ? cursorOf(found[passed - 1]!) : undefined,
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

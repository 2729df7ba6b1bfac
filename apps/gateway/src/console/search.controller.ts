import type { ListRequest } from '@blotter/a2a';
import { isId } from '@blotter/crypto';
import { hasCode, invalid } from '@blotter/errors';
import { STATES, type ShownTask } from '@blotter/tasks';
import { Controller, Get, Req, UseGuards } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import type { Visitor } from '../access/memory';
import { CallerGuard } from '../access/caller.guard';
import { Describe } from '../admin/decorators';
import type { CallerRequest } from '../http/request';
import { ListTasks, type TaskPage } from '../tasks/list-tasks';
import { TaskAccess } from '../tasks/task-access';
import { QueryReader } from './query';
import { ReaderGuard } from '../access/scope.guards';
import { TaskSummaries, type TaskSummary } from './views';

const MAX_LIMIT = 100;
const NOTE_CHARS = 300;
// Whether a pause is a review is sealed in the task, so paused tasks are looked through, this many pages a call.
const REVIEW_PAGES = 10;
const BARE = { historyLength: 0, artifacts: false };

const PARAMETERS = {
  id: "A task's id. It takes no other filter.",
  contextId: "A context's id.",
  state: `One of ${STATES.join(', ')}, or review for the tasks that wait for a reviewer.`,
  workspaceId: "A workspace's id.",
  since: 'The earliest time of the latest change of state, in RFC 3339.',
  before: 'The time that it is earlier than.',
  limit: `From 1 to ${MAX_LIMIT}. Defaults to 50.`,
  cursor: 'The nextCursor of the page before.',
};

@Controller('api/tasks')
@UseGuards(CallerGuard, ReaderGuard)
export class SearchController {
  constructor(
    private readonly queries: QueryBus,
    private readonly access: TaskAccess,
  ) {}

  @Get()
  @Describe('Search tasks, latest change first. Needs the a2a or the audit scope', TaskSummaries, PARAMETERS)
  async search(@Req() { user, query }: CallerRequest): Promise<TaskSummaries> {
    const given = new QueryReader(query, PARAMETERS);
    const [id, state] = [given.text('id'), given.oneOf('state', [...STATES, 'review'])];
    const filter = {
      contextId: given.text('contextId'),
      state: state === 'review' ? 'input-required' : state,
      workspaceId: given.text('workspaceId'),
      changedSince: given.time('since'),
      changedBefore: given.time('before'),
      cursor: given.text('cursor'),
    };
    if (id && Object.values(filter).some(Boolean)) throw invalid('id takes no other filter. Give it alone.');
    const request = { ...filter, ...BARE, pageSize: given.count('limit', MAX_LIMIT) ?? 50 };

    // Without its scopes the caller is shown nobody else's raw values, so a search is never a read to record.
    const caller = { ...user, scopes: [] };
    const { tasks, nextCursor } = await (id
      ? this.byId(caller, id)
      : state === 'review'
        ? this.reviews(caller, request)
        : this.list(caller, request));
    return { tasks: tasks.map((task) => summaryOf(task, user)), nextCursor };
  }

  private async byId(caller: Visitor, id: string): Promise<TaskPage> {
    if (!isId(id)) return { tasks: [] };
    try {
      return { tasks: [await this.access.show(caller, await this.access.load(caller, id), BARE)] };
    } catch (error) {
      if (hasCode(error, 'task-not-found')) return { tasks: [] };
      throw error;
    }
  }

  private async reviews(caller: Visitor, request: ListRequest): Promise<TaskPage> {
    const tasks: ShownTask[] = [];
    let { cursor } = request;
    for (let pages = 0; pages < REVIEW_PAGES; pages++) {
      const page = await this.list(caller, { ...request, cursor, pageSize: request.pageSize - tasks.length });
      tasks.push(...page.tasks.filter(needsReview));
      cursor = page.nextCursor;
      if (!cursor || tasks.length === request.pageSize) break;
    }
    return { tasks, nextCursor: cursor };
  }

  private list(caller: Visitor, request: ListRequest): Promise<TaskPage> {
    return this.queries.execute(new ListTasks(caller, request, false));
  }
}

const needsReview = ({ status }: ShownTask): boolean =>
  status.state === 'input-required' && status.message?.reviewersOnly === true;

function summaryOf(task: ShownTask, { scopes }: Visitor): TaskSummary {
  // An auditor alone is shown no content.
  const seesContent = scopes.includes('a2a');
  const { taskId, contextId, origin, status, skill, title, createdAt, expiresAt } = task;
  const said = seesContent ? status.message?.parts.find((part) => part.kind === 'text') : undefined;
  return {
    id: taskId,
    contextId: seesContent ? contextId : '',
    workspaceId: origin.workspaceId,
    environmentId: origin.environmentId,
    sender: task.sender,
    state: status.state,
    needsReview: needsReview(task),
    skill,
    title,
    note: said?.text.slice(0, NOTE_CHARS).toWellFormed(),
    createdAt,
    changedAt: status.at,
    expiresAt,
  };
}

import { readHandoffList, readList, type Dialect, type Endpoint, type Operation } from '@blotter/a2a';
import { isId } from '@blotter/crypto';
import { BlotterError, invalid } from '@blotter/errors';
import { requireScope } from '@blotter/identity';
import { Injectable } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import type { Visitor } from '../access/memory';
import { CancelTask } from '../tasks/end-task';
import { GetTask } from '../tasks/get-task';
import { ListTasks } from '../tasks/list-tasks';
import { SendMessage } from '../tasks/send-message';
import { AwaitOutcome, WatchTask, type ItemStream } from '../tasks/watch-task';
import { DeleteWebhook, ListWebhooks, SetWebhook } from '../tasks/webhooks';
import { Cards } from './cards';

export interface Call {
  caller: Visitor;
  endpoint: Endpoint;
  dialect: Dialect;
  params: unknown;
  lastEventId?: string;
  /** Lets go of the request's bytes. */
  forgetBody(): void;
}

/** Events in a dialect's JSON, and `undefined` when it is time for a keep-alive. */
export type WireStream = (signal: AbortSignal) => AsyncGenerator<{ id: number; body: object } | undefined>;

export type Result = { body: object | null } | { stream: WireStream };

/** Each A2A operation, once for all bindings and versions: it reads the params, and runs commands and queries. */
@Injectable()
export class Operations implements Record<Operation, (call: Call) => Promise<Result>> {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly cards: Cards,
  ) {}

  run(operation: Operation, call: Call): Promise<Result> {
    requireScope(call.caller, 'a2a');
    const { tenant } = (call.params ?? {}) as { tenant?: unknown };
    // The credential decides. The official gRPC client fills an omitted tenant with "undefined", so only an id counts.
    if (typeof tenant === 'string' && isId(tenant) && tenant !== call.caller.organizationId)
      throw invalid("tenant must be empty, or the id of the credential's organization.");
    return this[operation](call);
  }

  async send(call: Call): Promise<Result> {
    const { caller, endpoint, dialect } = call;
    const { sent, ...options } = await this.accept(call);
    return {
      body: dialect.item(await this.queries.execute(new AwaitOutcome(caller, sent, options)), endpoint.metadataKey),
    };
  }

  async stream(call: Call): Promise<Result> {
    const { caller, lastEventId } = call;
    const { sent, historyLength } = await this.accept(call);
    return onWire(call, await this.queries.execute(new WatchTask(caller, sent, { historyLength, lastEventId })));
  }

  async subscribe(call: Call): Promise<Result> {
    const { caller, dialect, params, lastEventId } = call;
    const { id, historyLength = 0 } = dialect.readTaskRef(params);
    const options = { historyLength, lastEventId, refusesFinal: dialect.version === '1.0' };
    return onWire(call, await this.queries.execute(new WatchTask(caller, id, options)));
  }

  async get({ caller, endpoint, dialect, params }: Call): Promise<Result> {
    const { id, historyLength } = dialect.readTaskRef(params);
    return {
      body: dialect.task(await this.queries.execute(new GetTask(caller, id, historyLength)), endpoint.metadataKey),
    };
  }

  async cancel({ caller, endpoint, dialect, params }: Call): Promise<Result> {
    const task = await this.commands.execute(new CancelTask(caller, dialect.readTaskRef(params).id));
    return { body: dialect.task(task, endpoint.metadataKey) };
  }

  async list({ caller, endpoint, dialect, params }: Call): Promise<Result> {
    const request = readList(params ?? {});
    const page = await this.queries.execute(new ListTasks(caller, request, true));
    const tasks = page.tasks.map((task) => dialect.task(task, endpoint.metadataKey));
    return { body: { tasks, nextPageToken: page.nextCursor ?? '', pageSize: request.pageSize, totalSize: page.total } };
  }

  async handoffList({ caller, endpoint, dialect, params }: Call): Promise<Result> {
    if (!endpoint.listsByWorkspace)
      throw new BlotterError('unknown-method', 'Method not found: gradial/tasks/list is served at /rest/a2a.');
    const page = await this.queries.execute(new ListTasks(caller, readHandoffList(params ?? {}), false));
    return {
      body: {
        tasks: page.tasks.map((task) => dialect.task(task, endpoint.metadataKey)),
        nextCursor: page.nextCursor ?? null,
      },
    };
  }

  async setWebhook({ caller, endpoint, dialect, params }: Call): Promise<Result> {
    const { taskId, webhook } = dialect.readWebhook(params, endpoint.metadataKey);
    await this.commands.execute(new SetWebhook(caller, taskId, webhook));
    return { body: dialect.webhook(taskId, webhook) };
  }

  async getWebhook({ caller, dialect, params }: Call): Promise<Result> {
    const { taskId, id } = dialect.readWebhookRef(params);
    const webhook = (await this.queries.execute(new ListWebhooks(caller, taskId))).findLast(
      (each) => each.id === (id ?? each.id),
    );
    if (!webhook) throw new BlotterError('task-not-found', 'The task has no such push notification config.');
    return { body: dialect.webhook(taskId, webhook) };
  }

  async listWebhooks({ caller, dialect, params }: Call): Promise<Result> {
    const { taskId } = dialect.readWebhookRef(params);
    return { body: dialect.webhooks(taskId, await this.queries.execute(new ListWebhooks(caller, taskId))) };
  }

  async deleteWebhook({ caller, dialect, params }: Call): Promise<Result> {
    const { taskId, id } = dialect.readWebhookRef(params);
    if (!id) throw invalid('The id of the push notification config is required.');
    await this.commands.execute(new DeleteWebhook(caller, taskId, id));
    return { body: dialect.nothing };
  }

  extendedCard({ caller, endpoint, dialect }: Call): Promise<Result> {
    return Promise.resolve({ body: this.cards.extended(caller, endpoint, dialect) });
  }

  /** Nothing refers to the message afterwards, so a send that goes on to wait does not hold it. */
  private async accept(call: Call) {
    const { caller, endpoint, dialect } = call;
    const request = dialect.readSend(call.params, endpoint.metadataKey);
    const sent = await this.commands.execute(new SendMessage(caller, endpoint, request));
    call.params = undefined;
    call.forgetBody();
    const wait = request.wait ?? (endpoint.waitsForText && request.message.parts.every(({ kind }) => kind !== 'file'));
    return { sent, wait, historyLength: request.historyLength ?? 0 };
  }
}

function onWire({ dialect, endpoint }: Call, items: ItemStream): Result {
  return {
    async *stream(signal) {
      for await (const next of items(signal))
        yield next && { id: next.version, body: dialect.item(next.item, endpoint.metadataKey) };
    },
  };
}

import {
  canonicalJson,
  checkLimits,
  readOptions,
  type Endpoint,
  type SendOptions,
  type SendRequest,
} from '@blotter/a2a';
import { pace } from '@blotter/async';
import { Settings } from '@blotter/config';
import { Keyring } from '@blotter/crypto';
import { Egress } from '@blotter/egress';
import { Engine } from '@blotter/engine';
import { BlotterError, invalid } from '@blotter/errors';
import { EventStore, SharedPolicies, type MessageKey, type StoredTask } from '@blotter/event-store';
import { Directory, type Environment } from '@blotter/identity';
import {
  isCallSkill,
  piecesToPlan,
  planCall,
  planMessage,
  policySource,
  SkillCatalog,
  type Call,
} from '@blotter/skills';
import {
  alreadyAnswered,
  isPaused,
  payloadOf,
  withoutQuery,
  type LiveTask,
  type Plan,
  type PolicyChoice,
} from '@blotter/tasks';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { randomUUID } from 'node:crypto';
import type { Visitor } from '../access/memory';
import { Quotas } from '../access/quotas';
import { checkFiles } from './check-files';
import { TaskAccess, type OwnTask } from './task-access';
import { WebhookRules } from './webhooks';

/** Gives the task as it stands once the message is durably its own. */
export class SendMessage extends Command<OwnTask> {
  constructor(
    readonly caller: Visitor,
    readonly endpoint: Endpoint,
    readonly request: SendRequest,
    /** Set by a binding that is not A2A, which chooses the skill itself. */
    readonly call?: Call,
  ) {
    super();
  }
}

interface Send extends Pick<SendMessage, 'caller' | 'endpoint' | 'request' | 'call'> {
  options: SendOptions;
  key: MessageKey;
}

@CommandHandler(SendMessage)
export class SendMessageHandler implements ICommandHandler<SendMessage> {
  constructor(
    private readonly engine: Engine,
    private readonly store: EventStore,
    private readonly policies: SharedPolicies,
    private readonly access: TaskAccess,
    private readonly directory: Directory,
    private readonly catalog: SkillCatalog,
    private readonly webhooks: WebhookRules,
    private readonly quotas: Quotas,
    private readonly egress: Egress,
    private readonly keyring: Keyring,
    private readonly settings: Settings,
  ) {}

  async execute({ caller, endpoint, request, call }: SendMessage): Promise<OwnTask> {
    checkLimits(request.message, endpoint, this.settings);
    checkFiles(request.message, this.egress.rules);
    const options = readOptions(request, endpoint);
    const send = { caller, endpoint, request, call, options, key: await this.keyOf(caller, request, options) };
    try {
      return this.access.own(caller, await (request.taskId ? this.followUp(send, request.taskId) : this.submit(send)));
    } catch (error) {
      // What refuses a message now, such as a finished task or a full queue, does not refuse the retry of one that got in.
      const earlier =
        error instanceof BlotterError && error.code !== 'unavailable' && (await this.engine.findDelivered(send.key));
      if (!earlier) throw error;
      return this.access.own(caller, earlier);
    }
  }

  private async submit(send: Send): Promise<StoredTask> {
    const { caller, endpoint, request, options, key } = send;
    if (endpoint.requiresEnvironment && !(options.workspaceId && options.environmentId)) {
      throw invalid(
        'message/send requires metadata.gradial.workspaceId and metadata.gradial.environmentId for a new task. GET /api/workspaces lists them.',
      );
    }
    const { organizationId } = caller;
    const environment = await this.directory.environmentForNewTask(organizationId, options);
    const ttlHours = environment.ttlHours ?? this.settings.taskTtlHours;
    const origin = { organizationId, workspaceId: environment.workspaceId, environmentId: environment.id, ttlHours };
    const { message, webhook, contextId = randomUUID() } = request;
    if (webhook) this.webhooks.check(caller, webhook);
    const plan = await this.plan(send, environment);
    await this.admit(organizationId);
    return this.engine.deliver(
      { actor: caller.principalId, key },
      {
        type: 'submit',
        origin,
        contextId,
        // A call brings its whole conversation, and must not depend on the calls before it.
        joinsContext: request.contextId !== undefined && !send.call,
        title: options.title,
        message,
        webhook,
        ...plan,
      },
    );
  }

  private async followUp(send: Send, taskId: string): Promise<StoredTask> {
    const { caller, endpoint, request, options, key } = send;
    const to = await this.access.load(caller, taskId);
    const { origin, content, skill } = to.task;
    if (isCallSkill(skill))
      throw new BlotterError('unsupported-operation', `The task is a call to ${skill}, and takes no messages.`);
    if (request.contextId !== undefined && request.contextId !== content.contextId) {
      throw invalid('message.contextId is not the context of message.taskId. Leave it out.');
    }
    const differing = (['workspaceId', 'environmentId'] as const).find(
      (name) => options[name] && options[name] !== origin[name],
    );
    if (differing) throw invalid(`${differing} is not that of message.taskId. Leave it out.`);
    const environment = await this.directory.environment(caller.organizationId, origin);
    await this.admit(caller.organizationId);

    const { message, webhook } = request;
    return this.engine.deliver({ actor: caller.principalId, key, to }, async (task) => {
      // It came as an answer, and another was faster. It must not be taken for anything else.
      if (isPaused(to.task.state) && task.stateVersion !== to.task.stateVersion) throw alreadyAnswered();
      const { maxTaskMessages, maxTaskBytes } = this.settings;
      if (task.content.history.length >= maxTaskMessages || task.content.bytes >= maxTaskBytes) {
        const limits = `${maxTaskMessages} messages or ${maxTaskBytes} bytes`;
        throw new BlotterError(
          'unsupported-operation',
          `The task has reached ${limits} and takes no more. Start a new task in its context.`,
        );
      }
      if (webhook) this.webhooks.check(caller, webhook, task);
      const pieces = piecesToPlan(task, caller.principalId);
      const plan = await this.plan(
        send,
        environment,
        await this.store.open({ task, key: to.key, pieces }, caller.room),
      );
      caller.room.empty();
      return { type: 'follow-up', reopen: endpoint.reopens, message, webhook, ...plan };
    });
  }

  private async plan(
    { caller, request, options, call }: Send,
    environment: Environment,
    task?: LiveTask,
  ): Promise<Plan> {
    const sender = { principalId: caller.principalId, mayRestore: caller.scopes.includes('restore') };
    const inherited = task && (await this.inheritedPolicy(task, caller.principalId));
    const plan = call
      ? planCall(call, request.message, environment)
      : planMessage(this.catalog, { message: request.message, options, environment, caller: sender, inherited }, task);
    if (plan.shared && plan.shared.id === environment.policyId)
      await this.policies.keep(caller.organizationId, plan.shared.id, environment.policy!);
    return plan;
  }

  private inheritedPolicy(task: LiveTask, principalId: string): Promise<PolicyChoice> {
    const source = policySource(task, principalId);
    return this.policies.resolve(source.hasPolicy ? payloadOf(task.content, source) : {});
  }

  private async admit(organizationId: string): Promise<void> {
    if (await this.quotas.admitTask(organizationId)) return;
    throw new BlotterError(
      'rate-limited',
      `The organization has ${this.settings.maxQueuedTasks} tasks queued. Retry when some have finished.`,
    );
  }

  private async keyOf(
    { principalId }: Visitor,
    { message, taskId, contextId }: SendRequest,
    options: SendOptions,
  ): Promise<MessageKey> {
    const { messageId, metadata, referenceTaskIds, extensions } = message;
    // A URL's query is its signature, which a retry may have renewed.
    const parts = message.parts.map((part) =>
      part.kind === 'file' && part.url ? { ...part, url: withoutQuery(part.url) } : part,
    );
    const request = canonicalJson([parts, metadata, referenceTaskIds, extensions, taskId, contextId, options]);
    await pace(request.length);
    const fingerprint = this.keyring.derive('lookup', 'request', principalId, request);
    // The message is sealed next.
    await pace(request.length);
    return { key: this.keyring.derive('lookup', 'message', principalId, messageId), fingerprint };
  }
}

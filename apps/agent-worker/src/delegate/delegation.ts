import { DETECTOR_VERSION } from '@blotter/pii';
import type { Policy } from '@blotter/policy';
import {
  countsOf,
  PasswordNeeded,
  readTokens,
  redactParts,
  review,
  type Redactor,
  type Redactors,
} from '@blotter/redaction';
import { isShortText, type Outcome, type SkillContext } from '@blotter/skills';
import type { Part } from '@blotter/tasks';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAnsweredPause } from './answered-pause';
import { restored } from './answers';
import type { Downstream, WireMessage, WirePart, WireTask } from './downstream';

const POLL_MS = { first: 25, longest: 1000 };

const ENDINGS = {
  TASK_STATE_COMPLETED: 'completed',
  TASK_STATE_FAILED: 'failed',
  TASK_STATE_CANCELED: 'failed',
  TASK_STATE_REJECTED: 'rejected',
  TASK_STATE_INPUT_REQUIRED: 'input-required',
  TASK_STATE_AUTH_REQUIRED: 'auth-required',
} as const;

/** What a new attempt needs to take up where the last one stopped. */
export interface Memory {
  /** With the terms that reviewers have added. */
  policy?: Policy;
  tokens?: Record<string, string>;
  counts?: Record<string, number>;
  downstreamId?: string;
  /** The agent's own. */
  contextId?: string;
  /** When the agent last began to work, in milliseconds. */
  since?: number;
  /** The downstream question that was passed on, and the place in the task's answers of the answer to it. */
  asked?: { status: string; answer: number; forwarded?: boolean };
}

interface Conversation {
  url: string;
  contextId: string;
}

/** One attempt at handing a message on. Only redacted parts leave: no metadata, title or id of the caller's. */
export class Delegation {
  private memory: Memory;
  /** Whether the task's own memory holds the id of the downstream task. */
  hasSavedId: boolean;

  constructor(
    private readonly task: SkillContext,
    private readonly downstream: Downstream,
    private readonly redactors: Redactors,
    private readonly limitHours: number,
  ) {
    this.memory = task.memory ?? {};
    this.hasSavedId = this.downstreamId !== undefined;
  }

  get downstreamId(): string | undefined {
    return this.memory.downstreamId;
  }

  async run(): Promise<Outcome> {
    try {
      return await this.advance();
    } catch (error) {
      if (error instanceof PasswordNeeded) return error.outcome;
      throw error;
    }
  }

  private async advance(): Promise<Outcome> {
    const { task, downstreamId } = this;
    const { asked } = this.memory;
    if (downstreamId === undefined) return this.forward(task.message.parts);
    const answer = asked && !asked.forwarded ? task.answers[asked.answer] : undefined;
    if (!asked || !answer) return this.follow(await this.downstream.get(downstreamId));
    // The answer to our own question is plain text to an agent that never saw that question.
    const { answer: text } = answer.values;
    return this.forward(
      typeof text === 'string' ? [{ kind: 'text', text }] : answer.message.parts,
      `answer-${asked.answer}`,
    );
  }

  private async forward(parts: Part[], step?: string): Promise<Outcome> {
    const { task } = this;
    const { policy = task.policy, asked } = this.memory;
    const usable = parts.filter((part) => !(part.kind === 'file' && part.problem));
    const withRedactor = <T>(policy: Policy, work: (redactor: Redactor) => Promise<T>) =>
      this.redactors.use(isShortText(usable, policy) ? 'local' : 'sandboxed', task, policy, work);
    const approval = await review(task, { parts: usable, policy, withRedactor, step });
    const results =
      'state' in approval
        ? []
        : await withRedactor(approval.policy, (redactor) => redactParts(task, redactor, approval));
    // A file was refused, which fails the task with its cause. The agent is not given half a request.
    if (task.hasRefusedFiles) return this.giveUp({ state: 'completed' });
    if ('state' in approval) return approval.state === 'rejected' ? this.giveUp(approval) : approval;
    const tokens = { ...this.memory.tokens };
    for (const { tokens: more } of results)
      Object.assign(tokens, Buffer.isBuffer(more) ? await readTokens([more], () => true) : more);
    await this.save({ policy: approval.policy, tokens, counts: this.memory.counts ?? countsOf(results) });

    // The same after a crash, so that the agent can tell a repeat.
    const messageId = `${task.taskId}-${task.turn}-${step ?? 'message'}`;
    const reply = await this.send({
      messageId,
      parts: await Promise.all(results.map(({ part }) => this.toWire(part))),
    });
    const { contextId } = 'message' in reply ? reply.message : reply.task;
    if (contextId && step === undefined)
      await task.note(this.noteName, { url: this.downstream.agent.url, contextId } satisfies Conversation);
    if ('message' in reply) return this.complete([reply.message]);
    await this.save({
      downstreamId: reply.task.id,
      contextId,
      since: Date.now(),
      asked: asked && { ...asked, forwarded: true },
    });
    this.hasSavedId = true;
    return this.follow(reply.task);
  }

  /** A new task goes into the context that the agent gave this caller's conversation, so that the agent remembers. */
  private async send(message: WireMessage): ReturnType<Downstream['send']> {
    const { downstream, downstreamId: taskId } = this;
    if (taskId === undefined) {
      const [last] = (await this.task.recall(this.noteName)) as Conversation[];
      return downstream.send({
        ...message,
        contextId: last?.url === downstream.agent.url ? last.contextId : undefined,
      });
    }
    const contextId = this.memory.contextId ?? (await downstream.get(taskId)).contextId;
    return downstream.send({ ...message, taskId, contextId }).catch(async (error: unknown) => {
      // The task may have ended by itself, or on a first copy of this answer whose reply was lost.
      const task = await downstream.get(taskId, () => false).catch(() => undefined);
      if (!task || /_REQUIRED$/.test(task.status.state)) throw error;
      return { task };
    });
  }

  private get noteName(): string {
    return `delegate ${this.task.origin.environmentId}`;
  }

  private async follow(first: WireTask): Promise<Outcome> {
    if (this.memory.since === undefined) await this.save({ since: Date.now() });
    const { asked, since } = this.memory;
    let answered = asked?.forwarded ? (JSON.parse(asked.status) as WireTask['status']) : undefined;
    let relayed: string | undefined;
    for (let latest = first, delay = POLL_MS.first; ; delay = Math.min(delay * 1.5, POLL_MS.longest)) {
      const { status } = latest;
      const ending = ENDINGS[status.state as keyof typeof ENDINGS] as Outcome['state'] | undefined;
      const elapsedMs = Date.now() - since!;
      if (answered && !isAnsweredPause(answered, status, elapsedMs)) answered = undefined;
      if (ending && !answered) return this.end(latest, ending);
      if (this.limitHours > 0 && elapsedMs > this.limitHours * 3_600_000) {
        const say = `The downstream agent did not finish in ${this.limitHours} hours (BLOTTER_DELEGATION_HOURS).`;
        return this.giveUp({ state: 'failed', say });
      }
      if (!ending && status.message?.parts && status.message.messageId !== relayed) {
        relayed = status.message.messageId;
        await this.task.progress((await this.restore(status.message.parts)).raw.publicParts);
      }
      await sleep(delay, undefined, { signal: this.task.signal });
      latest = await this.downstream.get(latest.id);
    }
  }

  /** Ends the task while the agent's may be open. The outcome stands even if the agent cannot be told. */
  private async giveUp(outcome: Outcome): Promise<Outcome> {
    if (this.downstreamId !== undefined) await this.downstream.cancel(this.downstreamId).catch(() => undefined);
    return outcome;
  }

  private async end({ status, artifacts = [] }: WireTask, state: Outcome['state']): Promise<Outcome> {
    const { parts, raw } = await this.restore(
      status.message?.parts ?? [{ text: `The downstream agent's task is ${status.state}.` }],
    );
    if (state === 'input-required' || state === 'auth-required') {
      await this.save({
        asked: { status: JSON.stringify(status), answer: this.task.answers.length },
        since: undefined,
      });
      return { state, say: parts, raw };
    }
    const answerIsMessage = state === 'completed' && artifacts.length === 0 && status.message;
    await this.complete(answerIsMessage ? [answerIsMessage] : artifacts);
    return state === 'completed' && !status.message ? { state } : { state, say: parts, raw };
  }

  private async complete(answers: (WireMessage | NonNullable<WireTask['artifacts']>[number])[]): Promise<Outcome> {
    let { tokens, counts } = this.memory;
    for (const answer of answers) {
      if (!answer.parts) continue;
      const facts = { counts, detector: DETECTOR_VERSION, reviewed: this.task.policy.review };
      const labels = 'messageId' in answer ? {} : { name: answer.name, description: answer.description };
      await this.task.artifact({ ...labels, ...(await this.restore(answer.parts)), tokens, facts });
      [tokens, counts] = [undefined, undefined];
    }
    return { state: 'completed' };
  }

  private restore(parts: WirePart[]) {
    return restored(this.task, parts, { ...this.task.tokens, ...this.memory.tokens });
  }

  private async toWire(part: Part): Promise<WirePart> {
    if (part.kind !== 'file') return part.kind === 'text' ? { text: part.text } : { data: part.data };
    return { raw: (await this.task.readFile(part)).toString('base64'), filename: part.name, mediaType: part.mediaType };
  }

  private save(changes: Memory): Promise<void> {
    this.memory = { ...this.memory, ...changes };
    return this.task.remember(this.memory);
  }
}

import { Loop } from '@blotter/async';
import { Blobs } from '@blotter/blobs';
import { logError } from '@blotter/config';
import { hasCode, messageOf } from '@blotter/errors';
import { SharedPolicies } from '@blotter/event-store';
import { Principals } from '@blotter/identity';
import { BUILT_IN, type Skill } from '@blotter/skills';
import { entryAt, memoryOf, payloadOf, StaleAttempt } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import type { Attempt } from './attempt';
import { Notebook } from './notebook';
import { SkillCall } from './skill-call';

const SENDER_CHECK_MS = 500;

/** Runs a task's next message through its skill. Built-in skills and users' own go the same way. */
@Injectable()
export class SkillRunner {
  constructor(
    private readonly blobs: Blobs,
    private readonly notebook: Notebook,
    private readonly policies: SharedPolicies,
    private readonly principals: Principals,
  ) {}

  async run(attempt: Attempt, skills: readonly Skill[]): Promise<void> {
    const { turns, content } = attempt.task;
    const id = turns[0]!.route!.skill;
    const skill = skills.find((candidate) => candidate.id === id);
    if (attempt.task.state === 'canceled') return this.cleanUp(attempt, skill);
    const { policy = {} } = await this.policies.resolve(payloadOf(content, entryAt(content, turns[0]!.routedBy)));
    const call = new SkillCall(attempt, skill ?? { id, name: id, description: id }, policy, this.blobs, this.notebook);
    if (!skill)
      return call.end({
        state: 'failed',
        say: `This worker has no skill ${id}. Give every app the same BLOTTER_SKILLS.`,
      });
    const watch = id === BUILT_IN.delegate.id ? await this.watchSender(attempt) : undefined;
    try {
      await call.end(call.hasInput ? await skill.run(call) : undefined);
    } catch (error) {
      // Neither is the task's fault: the step is over, or it runs again when its lease ends.
      if (attempt.signal.aborted || hasCode(error, 'unavailable')) throw error;
      logError('A skill threw', error, { taskId: attempt.task.id, skill: id });
      const publicParts = `The skill ${id} failed.`;
      await call.end({ state: 'failed', say: `${publicParts} ${messageOf(error)}`, raw: { publicParts } });
    } finally {
      await watch?.stop();
    }
  }

  /** A delegation acts outside on its sender's behalf, so it starts and goes on only while the sender has access. */
  private async watchSender(attempt: Attempt): Promise<Loop> {
    const check = async () => {
      if (attempt.signal.aborted || (await this.principals.maySendOut(attempt.task.turns[0]!.sender))) return;
      await attempt.commit({ type: 'cancel-revoked' });
      attempt.abort(new StaleAttempt());
    };
    await check();
    attempt.signal.throwIfAborted();
    return new Loop(SENDER_CHECK_MS, check, (error) => {
      if (!(error instanceof StaleAttempt))
        logError('A sender could not be checked', error, { taskId: attempt.task.id });
    });
  }

  /** If it throws, the claim runs out and it is tried again. */
  private async cleanUp(attempt: Attempt, skill: Skill | undefined): Promise<void> {
    const { id, origin, content } = attempt.task;
    await skill?.cancel?.({ taskId: id, origin, memory: memoryOf(content) });
    await attempt.commit({ type: 'finish-cleanup' });
  }
}

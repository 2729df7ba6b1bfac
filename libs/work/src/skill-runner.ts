import { Blobs } from '@blotter/blobs';
import { logError } from '@blotter/config';
import { hasCode, messageOf } from '@blotter/errors';
import type { Skill } from '@blotter/skills';
import { Injectable } from '@nestjs/common';
import type { Attempt } from './attempt';
import { SkillCall } from './skill-call';

/** Runs a task's next message through its skill. Built-in skills and users' own go the same way. */
@Injectable()
export class SkillRunner {
  constructor(private readonly blobs: Blobs) {}

  async run(attempt: Attempt, skills: readonly Skill[]): Promise<void> {
    const id = attempt.task.turns[0]!.route!.skill;
    const skill = skills.find((candidate) => candidate.id === id);
    if (attempt.task.state === 'canceled') return this.cleanUp(attempt, skill);
    const call = new SkillCall(attempt, skill ?? { id, name: id, description: id }, this.blobs);
    if (!skill)
      return call.end({
        state: 'failed',
        say: `This worker has no skill ${id}. Give every app the same BLOTTER_SKILLS.`,
      });
    try {
      await call.end(call.hasInput ? await skill.run(call) : undefined);
    } catch (error) {
      // Neither is the task's fault: the step is over, or it runs again when its lease ends.
      if (attempt.signal.aborted || hasCode(error, 'unavailable')) throw error;
      logError('A skill threw', error, { taskId: attempt.task.id, skill: id });
      const publicParts = `The skill ${id} failed.`;
      await call.end({ state: 'failed', say: `${publicParts} ${messageOf(error)}`, raw: { publicParts } });
    }
  }

  /** If it throws, the claim runs out and it is tried again. */
  private async cleanUp(attempt: Attempt, skill: Skill | undefined): Promise<void> {
    const { id, origin, content } = attempt.task;
    await skill?.cancel?.({ taskId: id, origin, memory: content.memory });
    await attempt.commit({ type: 'finish-cleanup' });
  }
}

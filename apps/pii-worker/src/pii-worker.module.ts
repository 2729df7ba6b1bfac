import { Settings } from '@blotter/config';
import { loadModel } from '@blotter/pii';
import { FILE_PROCESSES, Redactors, type Placement } from '@blotter/redaction';
import type { Queue } from '@blotter/tasks';
import { SkillRunner, StepRunner } from '@blotter/work';
import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { openAiSkills } from './openai-skills';
import { presidioSkills } from './presidio-skills';
import { scanningSkills } from './scanning-skills';
import { RestoreSkill } from './restore-skill';

@Module({ providers: [Redactors, RestoreSkill] })
export class PiiWorkerModule implements OnApplicationBootstrap {
  constructor(
    private readonly steps: StepRunner,
    private readonly skills: SkillRunner,
    private readonly redactors: Redactors,
    private readonly restore: RestoreSkill,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    const { queues, concurrency } = this.settings;
    if (queues.includes('text')) {
      loadModel();
      this.serve('text', 'local', concurrency ?? 6);
      this.serve('long-text', 'sandboxed', queues.includes('files') ? 1 : FILE_PROCESSES);
    }
    if (queues.includes('files')) this.serve('files', 'sandboxed', Math.min(concurrency ?? Infinity, FILE_PROCESSES));
  }

  private serve(queue: Queue, placement: Placement, concurrency: number): void {
    const skills = [scanningSkills, openAiSkills, presidioSkills]
      .flatMap((skillsOf) => skillsOf(this.redactors, placement))
      .concat(this.restore.skill);
    this.steps.serve({
      queue,
      actor: 'pii-worker',
      concurrency,
      perform: (attempt) => this.skills.run(attempt, skills),
    });
  }
}

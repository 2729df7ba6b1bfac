import { Settings } from '@blotter/config';
import { Redactors } from '@blotter/redaction';
import { SkillCatalog } from '@blotter/skills';
import { SkillRunner, StepRunner } from '@blotter/work';
import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { DelegateSkill } from './delegate/delegate-skill';
import { SignInWatcher } from './delegate/sign-in-watcher';

@Module({ providers: [DelegateSkill, Redactors, SignInWatcher] })
export class AgentWorkerModule implements OnApplicationBootstrap {
  constructor(
    private readonly steps: StepRunner,
    private readonly skills: SkillRunner,
    private readonly delegate: DelegateSkill,
    private readonly settings: Settings,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { custom } = await SkillCatalog.load(this.settings.skills);
    this.steps.serve({
      queue: 'agent',
      actor: 'agent-worker',
      concurrency: this.settings.concurrency ?? 100,
      perform: (attempt) => this.skills.run(attempt, [this.delegate.skill, ...custom]),
    });
  }
}

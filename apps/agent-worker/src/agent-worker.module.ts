import { Settings } from '@blotter/config';
import { SkillCatalog } from '@blotter/skills';
import { SkillRunner, StepRunner } from '@blotter/work';
import { Module, type OnApplicationBootstrap } from '@nestjs/common';

@Module({})
export class AgentWorkerModule implements OnApplicationBootstrap {
  constructor(
    private readonly steps: StepRunner,
    private readonly skills: SkillRunner,
    private readonly settings: Settings,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { custom } = await SkillCatalog.load(this.settings.skills);
    this.steps.serve({
      queue: 'agent',
      actor: 'agent-worker',
      concurrency: this.settings.concurrency ?? 100,
      perform: (attempt) => this.skills.run(attempt, custom),
    });
  }
}

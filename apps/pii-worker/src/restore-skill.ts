import { Blobs } from '@blotter/blobs';
import { Engine } from '@blotter/engine';
import { hasCode } from '@blotter/errors';
import { EventStore, Heads, type ListPosition, type StoredTask } from '@blotter/event-store';
import { restoreContent, type Content } from '@blotter/pii';
import { contentOf, partOf, readTokens } from '@blotter/redaction';
import { BUILT_IN, type Skill, type SkillContext } from '@blotter/skills';
import { Injectable } from '@nestjs/common';

const TASKS_PER_LOOK = 100;

/** `pii-restore`. Tokens live in the tasks that gave them out, so a purge ends their restoring too. */
@Injectable()
export class RestoreSkill {
  readonly skill: Skill = { ...BUILT_IN.restore, run: (task) => this.run(task) };

  constructor(
    private readonly store: EventStore,
    private readonly heads: Heads,
    private readonly engine: Engine,
    private readonly blobs: Blobs,
  ) {}

  private async run(task: SkillContext): Promise<void> {
    const contents = task.message.parts.flatMap((part) => (part.kind === 'file' ? [] : contentOf(part)));
    const values = await this.valuesFor(task, contents);
    for (const original of contents) {
      const { content, unknown } = restoreContent(original, (token) => values.get(token));
      const report = partOf({ data: { unknownTokens: unknown } });
      await task.artifact({ name: 'restored', parts: [partOf(content), report], raw: true });
    }
  }

  private async valuesFor(task: SkillContext, contents: Content[]): Promise<Map<string, string>> {
    const wanted = new Set(contents.flatMap((content) => restoreContent(content, () => undefined).unknown));
    const values = new Map<string, string>();
    for await (const ids of this.sources(task)) {
      if (wanted.size === 0) break;
      for (const stored of await Promise.all(ids.map((id) => this.store.load(id)))) {
        if (stored?.task.origin.organizationId !== task.origin.organizationId) continue;
        const found = await this.tokensOf(stored, wanted);
        if (found.length === 0 || !(await this.record(task, stored, found.length))) continue;
        for (const [token, value] of found) if (wanted.delete(token)) values.set(token, value);
      }
    }
    return values;
  }

  private async tokensOf({ task, key }: StoredTask, wanted: Set<string>): Promise<[string, string][]> {
    const found = Object.entries(task.content?.tokens ?? {}).filter(([token]) => wanted.has(token));
    for (const { blobId } of task.content?.tokenFiles ?? []) {
      const file = await this.blobs.stream({ task, key: key! }, blobId!);
      for (const entry of Object.entries(await readTokens(file, (token) => wanted.has(token)))) found.push(entry);
    }
    return found;
  }

  /** Notes the restore in the history of the task whose values it reveals. False if that was purged just now. */
  private async record({ taskId, sender }: SkillContext, source: StoredTask, tokens: number): Promise<boolean> {
    try {
      await this.engine.execute(source, sender, { type: 'record-restore', into: taskId, tokens });
      return true;
    } catch (error) {
      if (hasCode(error, 'task-not-found')) return false;
      throw error;
    }
  }

  /** The referenced tasks, then those of the context from the latest back. */
  private async *sources({ message, origin: { organizationId }, contextId }: SkillContext): AsyncGenerator<string[]> {
    yield message.referenceTaskIds ?? [];
    let page: ListPosition[] = [];
    do {
      page = await this.heads.list({ organizationId, contextId }, TASKS_PER_LOOK, page.at(-1));
      yield page.map(({ id }) => id);
    } while (page.length === TASKS_PER_LOOK);
  }
}

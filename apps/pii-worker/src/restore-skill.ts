import { Budget, Room } from '@blotter/async';
import { Blobs } from '@blotter/blobs';
import { Settings } from '@blotter/config';
import { Engine } from '@blotter/engine';
import { EventStore, Heads, skipIfLost, type ListPosition, type StoredTask } from '@blotter/event-store';
import { restoreContent, tokensOf, type Content } from '@blotter/pii';
import { contentOf, partOf, readTokens } from '@blotter/redaction';
import { BUILT_IN, type Skill, type SkillContext } from '@blotter/skills';
import { isLive, payloadOf } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';

const TASKS_PER_LOOK = 25;

/** `pii-restore`. Tokens live in the tasks that gave them out, so a purge ends their restoring too. */
@Injectable()
export class RestoreSkill {
  readonly skill: Skill = { ...BUILT_IN.restore, run: (task) => this.run(task) };
  private readonly memory: Budget;

  constructor(
    private readonly store: EventStore,
    private readonly heads: Heads,
    private readonly engine: Engine,
    private readonly blobs: Blobs,
    { maxHeldBytes }: Settings,
  ) {
    this.memory = Budget.ofBytes(maxHeldBytes);
  }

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
    const wanted = new Set(contents.flatMap(tokensOf));
    const values = new Map<string, string>();
    for await (const ids of this.sources(task)) {
      if (wanted.size === 0) break;
      for (const stored of await Promise.all(ids.map((id) => this.store.load(id).catch(skipIfLost)))) {
        if (wanted.size === 0) break;
        if (stored?.task.origin.organizationId !== task.origin.organizationId) continue;
        const found = await this.lookUp(stored, wanted).catch(skipIfLost);
        if (!found?.length || !(await this.record(task, stored, found.length).catch(skipIfLost))) continue;
        for (const [token, value] of found) if (wanted.delete(token)) values.set(token, value);
      }
    }
    return values;
  }

  /** It reads one piece of tokens at a time, and nothing else of the task. */
  private async lookUp({ task, key }: StoredTask, wanted: Set<string>): Promise<[string, string][]> {
    if (!isLive(task)) return [];
    const found = new Map<string, string>();
    const room = new Room(this.memory, task.origin.organizationId);
    try {
      for (const piece of task.content.tokens) {
        if (found.size === wanted.size) break;
        const { content } = await this.store.open({ task, key, pieces: [piece] }, room);
        const { tokens = {}, tokenFile } = payloadOf(content, piece);
        const file = tokenFile && (await this.blobs.stream({ task, key: key! }, tokenFile.blobId!));
        const filed = file ? await readTokens(file, (token) => wanted.has(token)) : {};
        for (const [token, value] of [tokens, filed].flatMap((each) => Object.entries(each)))
          if (wanted.has(token)) found.set(token, value);
      }
    } finally {
      room.close();
    }
    return [...found];
  }

  /** Notes the restore in the history of the task whose values it reveals. */
  private record({ taskId, sender }: SkillContext, source: StoredTask, tokens: number): Promise<StoredTask> {
    return this.engine.execute(source, sender, { type: 'record-restore', into: taskId, tokens });
  }

  /** The referenced tasks, then those of the context from the latest back. */
  private async *sources({ message, origin: { organizationId }, contextId }: SkillContext): AsyncGenerator<string[]> {
    const referenced = [...(message.referenceTaskIds ?? [])];
    while (referenced.length > 0) yield referenced.splice(0, TASKS_PER_LOOK);
    let page: ListPosition[] = [];
    do {
      page = await this.heads.list({ organizationId, contextId }, TASKS_PER_LOOK, page.at(-1));
      yield page.map(({ id }) => id);
    } while (page.length === TASKS_PER_LOOK);
  }
}

import { Settings } from '@blotter/config';
import { Keyring } from '@blotter/crypto';
import { BlotterError } from '@blotter/errors';
import type { Content, Remembered } from '@blotter/pii';
import type { Policy } from '@blotter/policy';
import type { SkillContext } from '@blotter/skills';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { availableParallelism } from 'node:os';
import { LocalRedactor } from './local-redactor';
import { contentOf } from './parts';
import type { OnProgress, Redactor, RedactorSetup } from './redactor';
import type { Sandbox } from './sandbox';
import { Sandboxes } from './sandboxes';

// A core is left for short text. Long text has a process besides the files', so that it does not wait for a scan.
export const FILE_PROCESSES = Math.max(1, availableParallelism() - 1);
const PROCESSES = FILE_PROCESSES + 1;
// Bounds what a follow-up spends on reading its task's earlier messages again.
const EARLIER_CHARS = { local: 20_000, sandboxed: 1_000_000 };
const FOUND = 'found values';
// At three bytes a character, this fits into a note.
const NOTE_CHARS = 20_000;

export type Placement = keyof typeof EARLIER_CHARS;

/** Lends a skill a redactor: on this thread for short text, and in a child process for anything that may take long. */
@Injectable()
export class Redactors implements OnApplicationShutdown {
  private readonly sandboxes: Sandboxes;

  constructor(
    private readonly keyring: Keyring,
    settings: Settings,
  ) {
    this.sandboxes = new Sandboxes(PROCESSES, settings.maxFileMemoryBytes);
  }

  async use<T>(
    placement: Placement,
    task: SkillContext,
    policy: Policy,
    work: (redactor: Redactor) => Promise<T>,
  ): Promise<T> {
    const { organizationId, environmentId } = task.origin;
    const scope = policy.consistency === 'environment' ? ['environment', environmentId] : ['context', task.contextId];
    const key = this.keyring.derive('token', organizationId, ...scope);
    const remembered = (await task.recall(FOUND)).flat() as Remembered[];
    const setup = { policy, key, remembered, earlier: earlierContent(task, EARLIER_CHARS[placement]) };
    const workAndNote = async (redactor: Redactor) => {
      const result = await work(redactor);
      const found = fitting(await redactor.memory(), NOTE_CHARS);
      if (found.length > 0) await task.note(FOUND, found);
      return result;
    };
    return placement === 'local'
      ? workAndNote(new LocalRedactor(setup))
      : this.sandboxes.lend(organizationId, task.signal, (current) => workAndNote(remoteRedactor(setup, current)));
  }

  onApplicationShutdown(): void {
    this.sandboxes.close();
  }
}

function remoteRedactor(setup: RedactorSetup, current: () => Sandbox): Redactor {
  let last: Sandbox | undefined;
  const remote =
    <Method extends keyof Redactor>(method: Method) =>
    (input?: object, onProgress?: OnProgress) => {
      const sandbox = current();
      const fresh = sandbox !== last;
      last = sandbox;
      if (fresh && method === 'takeTokens')
        throw new BlotterError('unavailable', 'The file process ended before it had handed over its tokens.');
      const bytes = input && 'bytes' in input ? (input.bytes as Buffer).length : 0;
      return sandbox.call({ setup: fresh ? setup : undefined, method, input }, bytes, onProgress) as ReturnType<
        Redactor[Method]
      >;
    };
  return {
    detect: remote('detect'),
    redact: remote('redact'),
    detectFile: remote('detectFile'),
    redactFile: remote('redactFile'),
    match: remote('match'),
    memory: remote('memory'),
    unmatchedFields: remote('unmatchedFields'),
    takeTokens: remote('takeTokens'),
  };
}

function earlierContent({ history, message, answers }: SkillContext, maxChars: number): Content[] {
  const before = answers.length > 0 ? [...history, message] : history;
  const contents = before.flatMap(({ role, parts }) =>
    parts.flatMap((part) => (role === 'user' && part.kind !== 'file' ? contentOf(part) : [])),
  );
  return fitting(contents.reverse(), maxChars);
}

/** As many as fit into so much JSON, the first ones first. */
function fitting<T>(items: T[], maxChars: number): T[] {
  let room = maxChars;
  return items.filter((item) => {
    const { length } = JSON.stringify(item);
    if (length > room) return false;
    room -= length;
    return true;
  });
}

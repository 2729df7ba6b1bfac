import { Slots } from '@blotter/async';
import { Settings } from '@blotter/config';
import { Keyring } from '@blotter/crypto';
import { BlotterError } from '@blotter/errors';
import type { Content } from '@blotter/pii';
import type { Policy } from '@blotter/policy';
import type { SkillContext } from '@blotter/skills';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { availableParallelism } from 'node:os';
import { LocalRedactor } from './local-redactor';
import { contentOf } from './parts';
import type { OnProgress, Redactor, RedactorSetup } from './redactor';
import { Sandbox } from './sandbox';

// A core is left for short text. Long text has a process besides the files', so that it does not wait for a scan.
export const FILE_PROCESSES = Math.max(1, availableParallelism() - 1);
const PROCESSES = FILE_PROCESSES + 1;
const IDLE_MS = 30_000;
// Bounds what a follow-up spends on reading its task's earlier messages again.
const EARLIER_CHARS = { local: 20_000, sandboxed: 1_000_000 };

export type Placement = keyof typeof EARLIER_CHARS;

/** Lends a skill a redactor: on this thread for short text, and in a child process for anything that may take long. */
@Injectable()
export class Redactors implements OnApplicationShutdown {
  private readonly slots = new Slots(PROCESSES);
  private readonly idle = new Map<Sandbox, NodeJS.Timeout>();

  constructor(
    private readonly keyring: Keyring,
    private readonly settings: Settings,
  ) {}

  async use<T>(
    placement: Placement,
    task: SkillContext,
    policy: Policy,
    work: (redactor: Redactor) => Promise<T>,
  ): Promise<T> {
    const { organizationId, environmentId } = task.origin;
    const scope = policy.consistency === 'environment' ? ['environment', environmentId] : ['context', task.contextId];
    const key = this.keyring.derive('token', organizationId, ...scope);
    const setup = { policy, key, earlier: earlierContent(task, EARLIER_CHARS[placement]) };
    return placement === 'local'
      ? work(new LocalRedactor(setup))
      : this.slots.run(() => this.useSandbox(setup, task.signal, work));
  }

  onApplicationShutdown(): void {
    for (const sandbox of this.idle.keys()) this.take(sandbox).kill();
  }

  private async useSandbox<T>(
    setup: RedactorSetup,
    signal: AbortSignal,
    work: (redactor: Redactor) => Promise<T>,
  ): Promise<T> {
    let sandbox: Sandbox | undefined;
    const remote =
      <Method extends keyof Redactor>(method: Method) =>
      (input?: object, onProgress?: OnProgress) => {
        signal.throwIfAborted();
        // A file that killed its process leaves the next one a new process.
        const fresh = !sandbox?.alive;
        if (fresh && method === 'takeTokens')
          throw new BlotterError('unavailable', 'The file process ended before it had handed over its tokens.');
        if (!sandbox?.alive) sandbox = this.acquire();
        const bytes = input && 'bytes' in input ? (input.bytes as Buffer).length : 0;
        return sandbox.call({ setup: fresh ? setup : undefined, method, input }, bytes, onProgress) as ReturnType<
          Redactor[Method]
        >;
      };
    const kill = () => sandbox?.kill(signal.reason as Error);
    signal.addEventListener('abort', kill);
    try {
      return await work({
        detect: remote('detect'),
        redact: remote('redact'),
        detectFile: remote('detectFile'),
        redactFile: remote('redactFile'),
        takeTokens: remote('takeTokens'),
      });
    } finally {
      signal.removeEventListener('abort', kill);
      if (sandbox?.alive) this.rest(sandbox);
    }
  }

  private acquire(): Sandbox {
    for (const sandbox of this.idle.keys()) if (this.take(sandbox).alive) return sandbox;
    return new Sandbox(this.settings.maxFileMemoryBytes);
  }

  private rest(sandbox: Sandbox): void {
    this.idle.set(
      sandbox,
      setTimeout(() => this.take(sandbox).kill(), IDLE_MS),
    );
  }

  private take(sandbox: Sandbox): Sandbox {
    clearTimeout(this.idle.get(sandbox));
    this.idle.delete(sandbox);
    return sandbox;
  }
}

function earlierContent({ history, message, answers }: SkillContext, maxChars: number): Content[] {
  const before = answers.length > 0 ? [...history, message] : history;
  const contents = before.flatMap(({ role, parts }) =>
    parts.flatMap((part) => (role === 'user' && part.kind !== 'file' ? contentOf(part) : [])),
  );
  let room = maxChars;
  return contents.reverse().filter((content) => {
    const { length } = JSON.stringify(content);
    if (length > room) return false;
    room -= length;
    return true;
  });
}

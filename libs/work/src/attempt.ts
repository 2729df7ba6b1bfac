import type { Engine } from '@blotter/engine';
import type { StoredTask } from '@blotter/event-store';
import {
  entryAt,
  filesIn,
  payloadOf,
  type Actor,
  type Command,
  type FilePart,
  type Lane,
  type LiveTask,
} from '@blotter/tasks';

type WithoutTicket<C> = C extends { ticket: number } ? Omit<C, 'ticket'> : never;

/** One try at one step. Its ticket fences it: once the step is canceled or given to another, its commits are refused. */
export class Attempt {
  readonly key: Buffer;
  readonly ticket: number;
  readonly claimed: boolean;
  private readonly controller = new AbortController();

  constructor(
    private readonly engine: Engine,
    private readonly actor: Actor,
    private latest: StoredTask,
    readonly lane: Lane,
    /** The task as the attempt found it, with the pieces that the step works with. */
    readonly task: LiveTask,
  ) {
    this.key = latest.key!;
    ({ ticket: this.ticket, claimed: this.claimed } = latest.task.steps[lane]!);
  }

  /** Aborts when the attempt can no longer succeed. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get version(): number {
    return this.latest.task.version;
  }

  /** For a fetch: the files of the message whose turn it is, as they were sent. */
  get filesToFetch(): FilePart[] {
    const { content, unfetched } = this.task;
    const entry = entryAt(content, unfetched[0]!);
    return filesIn(payloadOf(content, entry.files ?? entry));
  }

  async commit(command: WithoutTicket<Command>): Promise<void> {
    this.latest = await this.engine.execute(this.latest, this.actor, { ticket: this.ticket, ...command });
  }

  abort(reason: unknown): void {
    this.controller.abort(reason);
  }
}

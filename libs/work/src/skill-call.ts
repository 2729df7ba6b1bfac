import type { Blobs } from '@blotter/blobs';
import type { Policy } from '@blotter/policy';
import {
  answersIn,
  commandFor,
  commandOf,
  SkillCatalog,
  withoutCommand,
  type Answer,
  type ArtifactDraft,
  type OpenArtifact,
  type Outcome,
  type Saying,
  type SkillContext,
  type SkillInfo,
} from '@blotter/skills';
import {
  artifactId,
  entryAt,
  memoryOf,
  messageAt,
  payloadOf,
  type Ending,
  type FilePart,
  type Message,
  type Origin,
  type Output,
} from '@blotter/tasks';
import { hasCode, messageOf } from '@blotter/errors';
import type { Attempt } from './attempt';
import { MAX_NOTE_BYTES, type Notebook } from './notebook';
import { agentSays, endingOf, partsOf, rawOf } from './sayings';
import { earlierEntries, earlierTokens } from './step-pieces';

/** A skill's view of its task, for one attempt. It turns what the skill does into fenced commits, in order. */
export class SkillCall implements SkillContext {
  readonly taskId: string;
  readonly contextId: string;
  readonly origin: Origin;
  readonly message: Message;
  readonly hasCommand: boolean;
  readonly answers: Answer[];
  readonly history: Message[];
  readonly sender: string;
  readonly turn: number;
  readonly tokens: Record<string, string> = {};
  readonly memory: unknown;
  /** False when the message's files were all refused. */
  readonly hasInput: boolean;

  private readonly files: FilePart[];
  private readonly refusals = new Map<FilePart, string>();
  private artifactCount: number;
  private unsent: Output[] = [];
  private commits = Promise.resolve();

  constructor(
    private readonly attempt: Attempt,
    private readonly skill: SkillInfo,
    readonly policy: Policy,
    private readonly blobs: Blobs,
    private readonly notebook: Notebook,
  ) {
    const { id, origin, turns, content, artifactCount } = attempt.task;
    const turn = turns[0]!;
    const messageNumber = (version: number) => messageAt(content, entryAt(content, version));
    const sent = messageNumber(turn.message);

    [this.taskId, this.contextId, this.origin] = [id, content.contextId, origin];
    this.memory = memoryOf(content);
    this.hasCommand = commandOf(sent) === commandFor(skill);
    const { parts } = this.hasCommand ? withoutCommand(sent) : sent;
    this.message = { ...sent, parts: parts.filter((part) => !(part.kind === 'file' && part.problem)) };
    this.answers = turn.answers.map((version) => answersIn(messageNumber(version)));
    this.history = earlierEntries(attempt.task).map((entry) => messageAt(content, entry));
    for (const piece of earlierTokens(attempt.task)) Object.assign(this.tokens, payloadOf(content, piece).tokens);

    this.files = [sent, ...this.answers.map(({ message }) => message)].flatMap(({ parts }) =>
      parts.filter((part) => part.kind === 'file'),
    );
    for (const file of this.files) if (file.problem) this.refusals.set(file, file.problem);
    this.hasInput =
      this.refusals.size === 0 ||
      this.refusals.size < this.files.length ||
      (this.hasCommand && this.message.parts.length > 0);
    [this.sender, this.turn, this.artifactCount] = [turn.sender, turn.message, artifactCount];
  }

  get hasRefusedFiles(): boolean {
    return this.refusals.size > 0;
  }

  get signal(): AbortSignal {
    return this.attempt.signal;
  }

  progress = (say: Saying): Promise<void> => this.emit({ kind: 'progress', message: agentSays(say) });

  remember = (memory: unknown): Promise<void> => this.emit({ kind: 'memory', memory });

  note = (name: string, value: unknown): Promise<void> => {
    const notes = { [name]: value ?? null };
    if (Buffer.byteLength(JSON.stringify(notes)) > MAX_NOTE_BYTES)
      throw new TypeError(`A note may take ${MAX_NOTE_BYTES} bytes of JSON at most.`);
    return this.emit({ kind: 'notes', notes });
  };

  recall = (name: string): Promise<unknown[]> => this.notebook.recall(this.attempt, name);

  artifact = (draft: ArtifactDraft): Promise<OpenArtifact> => {
    const { name, description, metadata, open, tokens, tokenFile } = draft;
    const { reviewed, counts, detector } = (SkillCatalog.isBuiltIn(this.skill.id) && draft.facts) || {};
    const [parts, raw] = [partsOf(draft.parts), rawOf(draft, this.sender)];
    const number = ++this.artifactCount;
    const artifact = {
      artifactId: artifactId(number),
      name,
      description,
      metadata,
      createdAt: new Date().toISOString(),
      reviewed,
      parts,
      raw,
    };
    const append: OpenArtifact['append'] = (more, { last } = {}) =>
      this.emit({
        kind: 'artifact',
        facts: { number, append: true, open: !last },
        artifact: { ...artifact, parts: partsOf(more) },
      });
    return handled(
      this.emit({ kind: 'artifact', facts: { number, open, counts, detector }, artifact, tokens, tokenFile }).then(
        () => ({
          append,
        }),
      ),
    );
  };

  readFile = async (file: FilePart): Promise<Buffer> => {
    this.signal.throwIfAborted();
    if (!file.blobId) throw new TypeError(file.problem ?? 'readFile takes a file of this task.');
    return this.blobs.read(this.attempt, file.blobId);
  };

  saveFile: SkillContext['saveFile'] = async ({ bytes, name, mediaType }) => {
    this.signal.throwIfAborted();
    const buffer = Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes);
    return { kind: 'file', name, mediaType, ...(await this.blobs.write(this.attempt, buffer)) };
  };

  fileNumber = (file: FilePart): number => this.files.indexOf(file) + 1;

  refuseFile = (file: FilePart, cause: string): void => void this.refusals.set(file, cause);

  async end(outcome: Outcome | void): Promise<void> {
    const ending = this.endingOf(outcome ?? { state: 'completed' });
    await this.commits;
    await this.commit(ending);
  }

  private endingOf(outcome: Outcome): Ending {
    const ending = endingOf(outcome, this.sender);
    return ending.state === 'completed' && this.hasRefusedFiles
      ? endingOf(this.failureOverFiles(), this.sender)
      : ending;
  }

  /** A file's name can be personal data, so others learn only its place in the message. */
  private failureOverFiles(): Outcome {
    const describe = (withNames: boolean) =>
      this.files
        .filter((file) => this.refusals.has(file))
        .map(
          (file) =>
            `File ${this.fileNumber(file)}${withNames && file.name ? ` (${file.name})` : ''}: ${this.refusals.get(file)}`,
        )
        .join('\n');
    return { state: 'failed', say: describe(true), raw: { publicParts: describe(false) } };
  }

  private emit(output: Output): Promise<void> {
    // Without a claim there is one commit, at the end.
    if (!this.attempt.claimed) return Promise.resolve(void this.unsent.push(output));
    // A copy, so that what is not JSON fails the skill here, and later changes to its objects do not count.
    this.unsent.push(JSON.parse(JSON.stringify(output)) as Output);
    return (this.commits = handled(this.commits.then(() => this.commit())));
  }

  private async commit(ending?: Ending): Promise<void> {
    this.signal.throwIfAborted();
    const outputs = this.unsent.splice(0);
    if (outputs.length === 0 && !ending) return;
    // Checked apart from the commit, whose failure is never the skill's fault.
    if (this.attempt.claimed) JSON.stringify(ending);
    try {
      await this.attempt.commit({ type: 'report', outputs, ending });
    } catch (error) {
      this.attempt.abort(error);
      if (!hasCode(error, 'too-large')) throw error;
      // No other attempt would fit either.
      await this.attempt.commit({
        type: 'report',
        outputs: [],
        ending: { state: 'failed', message: agentSays(messageOf(error)) },
      });
    }
  }
}

/** A skill need not await what it reports, and a rejection that nobody awaits would end the process. */
function handled<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => undefined);
  return promise;
}

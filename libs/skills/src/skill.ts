import type { Policy } from '@blotter/policy';
import type { FilePart, Message, Metadata, Origin, Part, PausedState, Question } from '@blotter/tasks';

/** What the agent card says of a skill, and how a caller picks it. */
export interface SkillInfo {
  /** Lower-case letters, digits and hyphens. Callers name it in `metadata.blotter.skill`. */
  id: string;
  name: string;
  description: string;
  /** Such as `summarize`, for messages that begin with `/summarize`. Defaults to the id. */
  command?: string;
  tags?: string[];
  examples?: string[];
  inputModes?: string[];
  outputModes?: string[];
}

export interface Skill extends SkillInfo {
  /**
   * Works on one message. It is called again, on any worker, after each answer to its questions and after a crash.
   * Returning nothing completes the task, and throwing fails it.
   */
  run(task: SkillContext): Outcome | void | Promise<Outcome | void>;
  /** Called at least once after a cancel, if `run` had saved something with `remember`, to call off work elsewhere. */
  cancel?(task: Pick<SkillContext, 'taskId' | 'origin' | 'memory'>): void | Promise<void>;
}

/** Text, or parts of any kind. */
export type Saying = string | Part[];

/** Marks what holds personal data. Only its sender and holders of `restore` see it; others and webhooks get `publicParts`. */
export interface Private {
  raw?: boolean | { publicParts: Saying };
}

export type Outcome = Private &
  (
    | { state: 'completed' | 'failed' | 'rejected'; say?: Saying }
    /** Answers with a bare message in place of a task. */
    | { state: 'replied'; say: Saying }
    | { state: PausedState; say: Saying; questions?: Question[]; reviewersOnly?: boolean }
  );

export interface ArtifactDraft extends Private {
  parts: Saying;
  name?: string;
  description?: string;
  metadata?: Metadata;
  /** More chunks follow, through `append`. */
  open?: boolean;
  /** Tokens in the parts with their values, for `/restore`. */
  tokens?: Record<string, string>;
  /** The same, where they are too many to keep in the task. */
  tokenFile?: FilePart;
  /** Kept in the log for auditors. Only built-in skills may write there. */
  facts?: { counts?: Record<string, number>; detector?: string; reviewed?: boolean };
}

export interface OpenArtifact {
  append(parts: Saying, options?: { last?: boolean }): Promise<void>;
}

/** An answer to the skill's questions. `values` has those given by id, and `text` a plain-text reply. */
export interface Answer {
  message: Message;
  text: string;
  values: Record<string, unknown>;
}

export interface SkillContext {
  readonly taskId: string;
  readonly contextId: string;
  readonly origin: Origin;
  /** The message to work on, without its command and without the files that could not be fetched. */
  readonly message: Message;
  readonly hasCommand: boolean;
  readonly answers: readonly Answer[];
  /** Tells this message from the task's others, and stays the same at each call. */
  readonly turn: number;
  /** The messages before this one, less those with other principals' raw values. */
  readonly history: readonly Message[];
  readonly policy: Policy;
  /** The principal that sent the message. */
  readonly sender: string;
  /** The tokens of the task's earlier artifacts, with their values. None, if others have written to the task. */
  readonly tokens: Readonly<Record<string, string>>;
  /** What `remember` last saved for this message. */
  readonly memory: unknown;
  /** Whether a file could not be fetched, or was refused with `refuseFile`. */
  readonly hasRefusedFiles: boolean;
  /** Aborts when the task is canceled or the worker stops. From then on, all the methods below reject. */
  readonly signal: AbortSignal;

  progress(say: Saying): Promise<void>;
  artifact(draft: ArtifactDraft): Promise<OpenArtifact>;
  /** Durably saves JSON for the next call of `run` on this message. */
  remember(memory: unknown): Promise<void>;
  /** Saves JSON of up to 64 KB for this sender's later messages in the context. It is erased with the task. */
  note(name: string, value: unknown): Promise<void>;
  /** The notes of that name from this sender's recent messages in the context, the latest first. */
  recall(name: string): Promise<unknown[]>;
  readFile(file: FilePart): Promise<Buffer>;
  /** Stores a file, and gives a part for an artifact. */
  saveFile(file: { bytes: Uint8Array; name?: string; mediaType?: string }): Promise<FilePart>;
  /** A file's place among those sent, from 1. It names the file to people who may not see its name. */
  fileNumber(file: FilePart): number;
  /** Fails the task once the skill is done, naming this file and the cause. The artifacts stay. */
  refuseFile(file: FilePart, cause: string): void;
}

/** Checks a skill's description, and gives its `run` its types. */
export function defineSkill(skill: Skill): Skill {
  const fault = faultOf(skill);
  if (fault) throw new TypeError(`A skill ${fault}.`);
  return skill;
}

function faultOf(skill: Partial<Skill> | undefined): string | undefined {
  const isName = (text: unknown) => typeof text === 'string' && /^[a-z][a-z0-9-]{0,63}$/.test(text);
  if (!skill || !isName(skill.id)) return 'needs an id of lower-case letters, digits and hyphens';
  if (!isName(skill.command ?? skill.id))
    return 'needs a command of lower-case letters, digits and hyphens, without the slash';
  if (!skill.name || !skill.description) return 'needs a name and a description';
  return typeof skill.run === 'function' ? undefined : 'needs a run function';
}

import type { DocumentEntity, Spot } from '@blotter/documents';
import { hasCode, messageOf } from '@blotter/errors';
import type { Entity, RedactedEntity } from '@blotter/pii';
import type { Outcome, SkillContext } from '@blotter/skills';
import type { FilePart, Part } from '@blotter/tasks';
import { contentOf, countByType, partOf } from './parts';
import {
  FileFault,
  type ContentsInput,
  type FileInput,
  type FileReport,
  type OnProgress,
  type Redactor,
} from './redactor';
import { takeAll, type Tokens } from './token-file';

const PROGRESS_EVERY_MS = 500;

export interface Work {
  parts: Part[];
  /** The occurrences to leave as they are. */
  spared?: Map<Part, Spot[]>;
  /** How many characters to give on each side of a finding in a file. */
  surroundings?: number;
  onRefusal?: (file: FilePart, cause: string) => void;
}

export interface Found {
  part: Part;
  entities: (Entity | DocumentEntity)[];
}

export interface Redacted {
  part: Part;
  tokens?: Tokens | Buffer;
  report: ({ entities: RedactedEntity[] } | ({ counts: Record<string, number>; removed: string[] } & FileReport)) & {
    unmatchedFields?: string[];
  };
}

/** A file is locked. The skill pauses with `outcome`, and starts over once it has an answer. */
export class PasswordNeeded extends Error {
  readonly outcome: Outcome;

  constructor(number: number, name: string | undefined, triedOne: boolean) {
    super('A file needs its password');
    const prompt = (label: string) =>
      `${triedOne ? 'No password given so far opens file' : 'A password protects file'} ${label}. What is its password?`;
    this.outcome = {
      state: 'input-required',
      say: prompt(name ? `${number} (${name})` : `${number}`),
      questions: [{ id: 'password', prompt: prompt(`${number}`), type: 'secret' }],
      raw: { publicParts: prompt(`${number}`) },
    };
  }
}

export function detectParts(task: SkillContext, redactor: Redactor, work: Work): Promise<Found[]> {
  return scanParts<Found>(task, work, {
    contents: async (input, parts) =>
      (await redactor.detect(input)).map((entities, index) => ({ part: parts[index]!, entities })),
    file: async (file, onProgress, part) => ({ part, entities: await redactor.detectFile(file, onProgress) }),
  });
}

export async function redactParts(task: SkillContext, redactor: Redactor, work: Work): Promise<Redacted[]> {
  const takeTokens = () => takeAll(() => redactor.takeTokens());
  const redacted = await scanParts<Redacted>(task, work, {
    async contents(input) {
      const results = await redactor.redact(input);
      const tokens = await takeTokens();
      return results.map(({ content, entities }, index) => ({
        part: partOf(content),
        tokens: index === 0 ? tokens : undefined,
        report: { entities },
      }));
    },
    async file(file, onProgress) {
      const { counts, removed, report, unreported, ...result } = await redactor.redactFile(file, onProgress);
      return {
        tokens: await takeTokens(),
        part: await task.saveFile(result),
        report: { counts, removed, report, unreported },
      };
    },
  });
  const unmatchedFields = (task.policy.fields ?? task.policy.subject) ? await redactor.unmatchedFields() : [];
  if (unmatchedFields.length > 0) for (const { report } of redacted) report.unmatchedFields = unmatchedFields;
  return redacted;
}

interface Scan<Result> {
  contents(input: ContentsInput, parts: Part[]): Promise<Result[]>;
  file(file: FileInput, onProgress: OnProgress, part: FilePart): Promise<Result>;
}

/** A result for each part, in order, but none for a file that is refused. Text and data go first, and all at once. */
async function scanParts<Result>(task: SkillContext, work: Work, scan: Scan<Result>): Promise<Result[]> {
  const inline = work.parts.filter((part) => part.kind !== 'file');
  const input = { contents: inline.map(contentOf), spared: inline.map((part) => work.spared?.get(part)) };
  const ofContents = (inline.length > 0 ? await scan.contents(input, inline) : []).reverse();
  const results: Result[] = [];
  for (const part of work.parts) {
    const result = part.kind === 'file' ? await scanFile(task, part, work, scan) : ofContents.pop();
    if (result) results.push(result);
  }
  return results;
}

async function scanFile<Result>(
  task: SkillContext,
  file: FilePart,
  { spared, surroundings, onRefusal }: Work,
  scan: Scan<Result>,
): Promise<Result | undefined> {
  const number = task.fileNumber(file);
  const refuse = (cause: string) => {
    onRefusal?.(file, cause);
    return void task.refuseFile(file, cause);
  };
  let bytes;
  try {
    bytes = await task.readFile(file);
  } catch (error) {
    if (!hasCode(error, 'not-found')) throw error;
    return refuse(messageOf(error));
  }
  const input = {
    bytes,
    name: file.name,
    mediaType: file.mediaType,
    spared: spared?.get(file),
    surroundings,
  };
  const passwords = task.answers
    .map(({ values, text }) => (typeof values.password === 'string' ? values.password : text))
    .reverse();
  for (const password of [undefined, ...passwords]) {
    try {
      return await scan.file({ ...input, password }, progressOf(task, number), file);
    } catch (error) {
      if (!(error instanceof FileFault)) throw error;
      if (!error.code.startsWith('password-')) return refuse(error.message);
    }
  }
  throw new PasswordNeeded(number, file.name, passwords.length > 0);
}

function progressOf(task: SkillContext, file: number): OnProgress {
  let reportedAt = 0;
  let reported = 0;
  return (done, total) => {
    // A repeated step is only a sign of life.
    if (done === reported || Date.now() - reportedAt < PROGRESS_EVERY_MS) return;
    reported = done;
    reportedAt = Date.now();
    void task.progress([
      { kind: 'text', text: `File ${file}: page ${done} of ${total}` },
      { kind: 'data', data: { progress: { file, done, total } } },
    ]);
  };
}

/** What was replaced, by type. */
export function countsOf(results: Redacted[]): Record<string, number> {
  const counts = countByType(results.flatMap(({ report }) => ('entities' in report ? report.entities : [])));
  for (const { report } of results) {
    for (const [type, count] of Object.entries('counts' in report ? report.counts : {}))
      counts[type] = (counts[type] ?? 0) + count;
  }
  return counts;
}

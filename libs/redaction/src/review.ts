import type { Spot } from '@blotter/documents';
import type { Policy } from '@blotter/policy';
import type { Answer, Outcome, SkillContext } from '@blotter/skills';
import type { Part, Question } from '@blotter/tasks';
import { onlyTerms, termFinder, unmatchedTerms, withTerms } from './added-terms';
import { findingsIn, shown, SURROUNDINGS, type Finding } from './findings';
import type { Redactor } from './redactor';
import { detectParts, type Work } from './scan-parts';

interface Memory {
  /** Which of a skill's reviews this is. */
  step?: string;
  findings: Finding[];
  /** Why files could not be read, by their place among the parts. Nobody saw their findings, so they stay refused. */
  refusals?: [index: number, cause: string][];
  /** How many answers there were when the findings were shown. Only later ones come from a reviewer. */
  answers: number;
}

export interface Submission {
  parts: Part[];
  policy: Policy;
  withRedactor<T>(policy: Policy, work: (redactor: Redactor) => Promise<T>): Promise<T>;
  /** Tells a skill's later reviews from its first. */
  step?: string;
}

export type Approval = Work & { policy: Policy };

const QUESTIONS: Question[] = [
  {
    id: 'decision',
    prompt: 'Approve these findings, or reject the task?',
    type: 'choice',
    options: ['approve', 'reject'],
  },
  {
    id: 'drop',
    prompt: 'Optional: a list of the findings or single occurrences to leave as they are, each by its id.',
    type: 'text',
  },
  { id: 'add', prompt: 'Optional: a list of further terms to treat as personal data.', type: 'text' },
  { id: 'reason', prompt: 'Optional: why the task is rejected.', type: 'text' },
];

/** Where the policy asks for it, pauses with the findings until a reviewer decides. Gives the work to be done then. */
export async function review(task: SkillContext, submission: Submission): Promise<Approval | Outcome> {
  const { parts, policy } = submission;
  return policy.review ? new Review(task, submission).run() : { parts, policy };
}

class Review {
  constructor(
    private readonly task: SkillContext,
    private readonly submission: Submission,
  ) {}

  async run(): Promise<Approval | Outcome> {
    const { task, submission } = this;
    const memory = task.memory as Partial<Memory> | undefined;
    if (!memory?.findings || memory.step !== submission.step) return this.begin();
    const refusals = new Map(memory.refusals);
    const readable = submission.parts.filter((part, index) => {
      if (part.kind === 'file' && refusals.has(index)) task.refuseFile(part, refusals.get(index)!);
      return !refusals.has(index);
    });
    const findings = await this.withOccurrences(memory.findings);
    let fault: string | undefined;
    // The first answer that decides anything stands. Later ones answer other questions, and may come from anyone.
    for (const answer of task.answers.slice(memory.answers)) {
      const decision = await this.decide(answer, findings, readable);
      if (typeof decision !== 'string') return decision;
      fault = decision;
    }
    return this.ask(findings, fault);
  }

  private async begin(): Promise<Outcome> {
    const { task } = this;
    const { parts, step } = this.submission;
    const { findings, refusals } = await this.find();
    // Nothing is left to review. The task fails with each file's cause.
    if (refusals.length === parts.length) return { state: 'completed' };
    const memory: Memory = { step, findings, refusals, answers: task.answers.length };
    await task.remember({ ...(task.memory as object | undefined), ...memory });
    return this.ask(findings);
  }

  private async find() {
    const { parts, policy } = this.submission;
    const refusals: [number, string][] = [];
    const onRefusal = (part: Part, cause: string) => void refusals.push([parts.indexOf(part), cause]);
    const found = await this.detect(policy, { parts, surroundings: SURROUNDINGS, onRefusal });
    return { findings: findingsIn(found, parts), refusals };
  }

  private detect(policy: Policy, work: Work) {
    return this.submission.withRedactor(policy, (redactor) => detectParts(this.task, redactor, work));
  }

  /** A task that was paused by version 0.2 has stored only each finding's text. */
  private async withOccurrences(findings: Finding[]): Promise<Finding[]> {
    if (findings.every((finding) => 'occurrences' in finding)) return findings;
    const byText = new Map((await this.find()).findings.map(({ text, occurrences }) => [text, occurrences]));
    return findings.map((finding) => ({
      ...finding,
      occurrences: (byText.get(finding.text) ?? []).map((each, index) => ({
        ...each,
        id: `${finding.id}.${index + 1}`,
      })),
    }));
  }

  /** Gives a string if the answer has to be asked for again, with the reason. */
  private async decide({ text, values }: Answer, findings: Finding[], parts: Part[]) {
    const [drop, add] = [termsOf(values.drop), termsOf(values.add)];
    if (!drop || !add) return '"drop" and "add" must be lists of text.';
    const given = values.decision ?? (drop.length + add.length > 0 ? 'approve' : text);
    const decision = typeof given === 'string' ? given.trim().toLowerCase().replace(/[.!]$/, '') : '';
    if (/^reject(ed)?$/.test(decision)) return rejection(values.reason);
    const keys = QUESTIONS.map(({ id }) => id);
    const strays = Object.keys(values).filter((key) => !keys.includes(key));
    if (strays.length > 0) return `No question is called ${quoted(strays)}. Use ${quoted(keys)}.`;
    if (!/^approved?$/.test(decision)) return 'The answer was neither "approve" nor "reject".';

    const known = new Set(
      findings.flatMap(({ id, text, occurrences }) => [id, text, ...occurrences.map(({ id }) => id)]),
    );
    const unknown = drop.filter((entry) => !known.has(entry));
    if (unknown.length > 0) return `No finding or occurrence is called ${quoted(unknown)}.`;
    const { policy } = this.submission;
    const unmatched = add.length > 0 ? unmatchedTerms(add, await this.detect(onlyTerms(policy, add), { parts })) : [];
    if (unmatched.length > 0) return `Nothing matches ${quoted(unmatched)}. An added term matches whole words only.`;
    return { parts, policy: withTerms(policy, add), spared: this.spared(findings, new Set(drop), add) };
  }

  private spared(findings: Finding[], drop: Set<string>, add: string[]): Map<Part, Spot[]> {
    const { parts } = this.submission;
    const spared = new Map(parts.map((part) => [part, [] as Spot[]]));
    const findAdded = termFinder(add);
    for (const { id, text, occurrences } of findings) {
      const dropped = drop.has(id) || drop.has(text) ? occurrences : occurrences.filter(({ id }) => drop.has(id));
      for (const { place, before, after, spot } of dropped) {
        // Where the reviewer's two lists disagree, the value goes.
        const touchesTerm = findAdded(before + text + after).some(
          ({ start, end }) => start < before.length + text.length && end > before.length,
        );
        if (!touchesTerm) spared.get(parts[place.input - 1]!)!.push({ ...spot, text });
      }
    }
    return spared;
  }

  private ask(findings: Finding[], fault?: string): Outcome {
    const notice =
      `${findings.length} findings wait for review by a holder of the restore scope.` +
      (this.task.hasRefusedFiles
        ? ' Not every file could be read: those are not among the findings, will not be released, and will fail the task.'
        : '');
    return {
      state: 'input-required',
      say: [
        { kind: 'text', text: fault ? `${fault} ${notice}` : notice },
        { kind: 'data', data: { findings: shown(findings) } },
      ],
      questions: QUESTIONS,
      reviewersOnly: true,
      raw: { publicParts: notice },
    };
  }
}

/** A reason may quote what was found, so it is a raw value. */
function rejection(reason: unknown): Outcome {
  const notice = 'The reviewer rejected the findings.';
  if (typeof reason !== 'string' || !reason.trim()) return { state: 'rejected', say: notice };
  return { state: 'rejected', say: `${notice} Reason: ${reason.trim()}`, raw: { publicParts: notice } };
}

function termsOf(value: unknown): string[] | undefined {
  const terms = [value ?? []].flat();
  return terms.every((term) => typeof term === 'string') ? terms.filter((term) => term.trim() !== '') : undefined;
}

const quoted = (terms: string[]): string => terms.map((term) => JSON.stringify(term)).join(', ');

import type { Policy } from '@blotter/policy';
import type { Answer, Outcome, SkillContext } from '@blotter/skills';
import type { Question } from '@blotter/tasks';
import type { Found } from './scan-parts';

interface Finding {
  id: string;
  type: string;
  text: string;
  count: number;
}

interface Memory {
  findings: Finding[];
  /** How many answers there were when the findings were shown. Only later ones come from a reviewer. */
  answers: number;
}

const QUESTIONS: Question[] = [
  {
    id: 'decision',
    prompt: 'Approve these findings, or reject the task?',
    type: 'choice',
    options: ['approve', 'reject'],
  },
  {
    id: 'drop',
    prompt: 'Optional: a list of the findings to leave as they are, each by its id or its text.',
    type: 'text',
  },
  { id: 'add', prompt: 'Optional: a list of further terms to treat as personal data.', type: 'text' },
];

/** Pauses with the findings until a reviewer decides. Then gives the policy that carries out the decision. */
export async function review(task: SkillContext, find: () => Promise<Found[]>): Promise<Policy | Outcome> {
  const memory = task.memory as Memory | undefined;
  if (!memory) {
    const findings = distinct(await find());
    await task.remember({ findings, answers: task.answers.length } satisfies Memory);
    return ask(findings);
  }
  // The first answer that decides anything stands. Later ones answer other questions, and may come from anyone.
  const decisions = task.answers.slice(memory.answers).map((answer) => decide(task.policy, memory.findings, answer));
  return decisions.find((decision) => !('questions' in decision)) ?? decisions.at(-1) ?? ask(memory.findings);
}

function decide(policy: Policy, findings: Finding[], { text, values }: Answer): Policy | Outcome {
  const [drop, add] = [termsOf(values.drop), termsOf(values.add)];
  if (!drop || !add) return ask(findings, '"drop" and "add" must be lists of text.');
  const given = values.decision ?? (drop.length + add.length > 0 ? 'approve' : text);
  const decision = typeof given === 'string' ? given.trim().toLowerCase().replace(/[.!]$/, '') : '';
  if (/^reject(ed)?$/.test(decision)) return { state: 'rejected', say: 'The reviewer rejected the findings.' };
  if (!/^approved?$/.test(decision)) return ask(findings, 'The answer was neither "approve" nor "reject".');

  const dropped = drop.map((term) => findings.find(({ id, text }) => term === id || term === text)?.text);
  if (dropped.includes(undefined)) return ask(findings, 'An entry of "drop" is none of the findings.');
  return {
    ...policy,
    never: [...(policy.never ?? []).filter((term) => !add.includes(term)), ...(dropped as string[])],
    always: [...(policy.always ?? []).filter((term) => !dropped.includes(term)), ...add],
  };
}

function termsOf(value: unknown): string[] | undefined {
  const terms = [value ?? []].flat();
  return terms.every((term) => typeof term === 'string') ? terms.filter((term) => term.trim() !== '') : undefined;
}

function ask(findings: Finding[], fault?: string): Outcome {
  const notice = `${findings.length} findings wait for review by a holder of the restore scope.`;
  return {
    state: 'input-required',
    say: [
      { kind: 'text', text: fault ? `${fault} ${notice}` : notice },
      { kind: 'data', data: { findings } },
    ],
    questions: QUESTIONS,
    reviewersOnly: true,
    raw: { publicParts: notice },
  };
}

function distinct(found: Found[]): Finding[] {
  const byText = new Map<string, Finding>();
  for (const { type, text } of found.flatMap(({ entities }) => entities)) {
    const finding = byText.get(text) ?? { id: `finding-${byText.size + 1}`, type, text, count: 0 };
    byText.set(text, { ...finding, count: finding.count + 1 });
  }
  return [...byText.values()];
}

import type { Message, Part } from '@blotter/tasks';
import { randomUUID } from 'node:crypto';
import type { SkillCatalog } from './catalog';
import type { Answer, SkillInfo } from './skill';

const MIN_QUOTED_CHARS = 6;
const MAX_CHARS_AROUND = 100;

export function whichSkill({ all }: SkillCatalog): Message {
  const prompt = 'Which skill should work on this message?';
  const options = all.map(({ id }) => id);
  return {
    messageId: randomUUID(),
    role: 'agent',
    parts: [{ kind: 'text', text: `${prompt} Answer with one of: ${options.join(', ')}.` }],
    questions: [{ id: 'skill', prompt, type: 'choice', options }],
  };
}

/** The skill that an answer such as `redact`, `pii-redact` or "Redact it, please" names, if it names just one. */
export function answeredSkill(catalog: SkillCatalog, message: Message): SkillInfo | undefined {
  const { text, values } = answersIn(message);
  const words =
    (typeof values.skill === 'string' ? values.skill : text).toLowerCase().match(/[a-z][a-z0-9'’-]*/g) ?? [];
  if (words.length > 8 || words.some((word) => /^(no|not|never|don['’]?t)$/.test(word))) return undefined;
  const skills = new Set(words.flatMap((word) => catalog.byId(word) ?? catalog.byCommand(word) ?? []));
  return skills.size === 1 ? [...skills][0] : undefined;
}

export function answersIn(message: Message): Answer {
  const values = Object.fromEntries(message.parts.flatMap((part) => Object.entries(answersOf(part) ?? {})));
  return { message, text: textOf(message), values };
}

/** Whether a message says again what an answer said, as text or by a question's id, alone or with a few words around it. */
export function repeats(message: Message, answer: Message): boolean {
  const wordings = wordingsIn(message);
  return wordingsIn(answer).some((said) => wordings.some((wording) => wording === said || quotes(wording, said)));
}

/** A short answer may be a common word, and a long message is new work. */
const quotes = (wording: string, said: string): boolean =>
  said.length >= MIN_QUOTED_CHARS && wording.length <= said.length + MAX_CHARS_AROUND && wording.includes(said);

function wordingsIn(message: Message): string[] {
  const { text, values } = answersIn(message);
  return [text, ...Object.values(values)].flatMap((value) => (typeof value === 'string' && value.trim()) || []);
}

export function answersOf(part: Part): object | undefined {
  const answers = part.kind === 'data' ? (part.data as { answers?: unknown } | null)?.answers : undefined;
  return answers && typeof answers === 'object' ? answers : undefined;
}

export const isOnlyAnswers = (part: Part): boolean =>
  part.kind === 'data' && answersOf(part) !== undefined && Object.keys(part.data as object).length === 1;

const textOf = ({ parts }: Message): string =>
  parts.flatMap((part) => (part.kind === 'text' ? part.text : [])).join('\n');

import type { Private, Saying } from '@blotter/skills';
import type { Part, Question, Raw } from '@blotter/tasks';

/** What a skill says, as parts that are sure to be stored and shown whole. Skills may be plain JavaScript. */
export function partsOf(saying: Saying): Part[] {
  if (typeof saying === 'string') return [{ kind: 'text', text: saying }];
  if (Array.isArray(saying) && saying.length > 0 && saying.every(isPart)) return saying;
  throw new TypeError(
    "Expected text, or a list of parts: {kind: 'text', text}, {kind: 'data', data} or the result of saveFile.",
  );
}

export function rawOf({ raw }: Private, owner: string): Raw | undefined {
  if (!raw) return undefined;
  return { owner, publicParts: raw === true ? undefined : partsOf(raw.publicParts) };
}

export function checkQuestions(questions: Question[] | undefined): Question[] | undefined {
  const isQuestion = (question: Question | undefined) =>
    typeof question?.id === 'string' && typeof question.prompt === 'string';
  if (questions === undefined || (Array.isArray(questions) && questions.every(isQuestion))) return questions;
  throw new TypeError('questions must be a list of {id, prompt, type}.');
}

function isPart(part: Part | undefined): boolean {
  switch (part?.kind) {
    case 'text':
      return typeof part.text === 'string';
    case 'data':
      return part.data !== undefined;
    case 'file':
      return typeof (part.blobId ?? part.url ?? part.bytes) === 'string';
    default:
      return false;
  }
}

import type { Outcome, Private, Saying } from '@blotter/skills';
import { isPaused, type Ending, type Message, type Part, type Question, type Raw } from '@blotter/tasks';
import { randomUUID } from 'node:crypto';

const OUTCOMES: Outcome['state'][] = ['completed', 'replied', 'failed', 'rejected', 'input-required', 'auth-required'];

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

export const agentSays = (say: Saying): Message => ({ messageId: randomUUID(), role: 'agent', parts: partsOf(say) });

export function endingOf(outcome: Outcome, sender: string): Ending {
  if (!OUTCOMES.includes(outcome.state))
    throw new TypeError('A skill returns nothing, or an outcome such as {state: "completed"}.');
  const state = outcome.state === 'replied' ? 'completed' : outcome.state;
  const replied = outcome.state === 'replied' || undefined;
  if (outcome.say === undefined && !isPaused(state) && !replied) return { state };
  const message = { raw: rawOf(outcome, sender), ...agentSays(outcome.say!) };
  if (!isPaused(state)) return { state, message, replied };
  const { questions = [openQuestion(message)], reviewersOnly } = outcome as Partial<Message>;
  if (!Array.isArray(questions) || !questions.every(isQuestion))
    throw new TypeError('questions must be a list of {id, prompt, type}.');
  return { state, message: { ...message, questions, reviewersOnly } };
}

function openQuestion({ parts }: Message): Question {
  const prompt = parts.flatMap((part) => (part.kind === 'text' ? part.text : [])).join('\n');
  return { id: 'answer', prompt, type: 'text' };
}

const isQuestion = (question: Question | undefined) =>
  typeof question?.id === 'string' && typeof question.prompt === 'string';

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

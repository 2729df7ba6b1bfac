import { BlotterError } from '@blotter/errors';
import type { Policy } from '@blotter/policy';
import type { Message, Plan } from '@blotter/tasks';
import type { CallSkill } from './catalog';
import { over, type SkillRequest } from './policy-for';
import { hasFiles, isShortText } from './route';

/** A message that carries a request to one of the APIs that are not A2A. */
export interface Call {
  skill: CallSkill;
  /** Where the environment's policy names none. */
  preset?: Policy['preset'];
  /** Other work than reading the message once, in characters of text. */
  extraWork?: number;
}

export function planCall(
  { skill, preset, extraWork }: Call,
  message: Message,
  environment: SkillRequest['environment'],
): Plan {
  if (environment.policy?.review) {
    throw new BlotterError(
      'forbidden',
      "This environment's policy needs a review, which this API cannot wait for. Pick another with X-Blotter-Environment.",
    );
  }
  const choice = over(environment, preset && !environment.policy?.preset ? { preset } : undefined);
  const queue = isShortText(message.parts, choice.policy, extraWork) ? 'text' : 'long-text';
  return { route: { skill, queue: hasFiles(message) ? 'files' : queue }, ...choice };
}

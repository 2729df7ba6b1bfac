import { invalid } from '@blotter/errors';
import { mergePolicies, parsePolicy, PolicyError, type Policy } from '@blotter/policy';
import type { LiveTask, Message } from '@blotter/tasks';
import { isDeepStrictEqual } from 'node:util';

export interface SkillRequest {
  message: Message;
  /** As the caller's metadata gives them. */
  options: { skill?: string; policy?: unknown };
  environment: { defaultSkill?: string; policy?: Policy; locked: boolean; delegate?: object };
  caller: { principalId: string; mayRestore: boolean };
}

/** The request's policy over the environment's, or else the one that the message inherits. */
export function policyFor(
  { options, environment, caller }: SkillRequest,
  task: LiveTask | undefined,
): Policy | undefined {
  if (options.policy === undefined) {
    // A third party's policy is not inherited: it could keep this caller's values for them to read.
    const latest = task?.content.history.findLast(
      ({ message }) => message.role === 'user' && [caller.principalId, task.sender].includes(message.raw!.owner),
    );
    return latest && !environment.locked ? latest.policy : environment.policy;
  }
  if (environment.locked)
    throw invalid("metadata.blotter.policy is refused: this environment's policy is locked. Leave it out.");
  try {
    return mergePolicies(environment.policy ?? {}, parsePolicy(options.policy, environment.policy));
  } catch (error) {
    throw error instanceof PolicyError ? invalid(`metadata.blotter.${error.message}`) : error;
  }
}

/** What leaves for another agent is the admin's decision alone. */
export function delegationPolicy({ options, environment }: SkillRequest): Policy | undefined {
  if (options.policy === undefined) return environment.policy;
  throw invalid("metadata.blotter.policy is refused for delegate, which always uses the environment's. Leave it out.");
}

/** An answer goes on under the policy that the question was asked under. It may repeat that policy, but not change it. */
export function policyOfQuestion(
  task: LiveTask,
  { options }: SkillRequest,
  given: Policy | undefined,
): Policy | undefined {
  const { policy } = task.content.history.find(({ version }) => version === task.turns[0]!.routedBy)!;
  if (options.policy === undefined || isDeepStrictEqual(given, policy ?? {})) return policy;
  throw invalid('metadata.blotter.policy cannot be changed by an answer. Leave it out.');
}

import { invalid } from '@blotter/errors';
import { mergePolicies, parsePolicy, PolicyError, type Policy } from '@blotter/policy';
import { entryAt, isPaused, type Entry, type LiveTask, type Message, type PolicyChoice } from '@blotter/tasks';
import { isDeepStrictEqual } from 'node:util';

export interface SkillRequest {
  message: Message;
  /** As the caller's metadata gives them. */
  options: { skill?: string; policy?: unknown };
  environment: { defaultSkill?: string; policy?: Policy; policyId?: string; locked: boolean; delegate?: object };
  caller: { principalId: string; mayRestore: boolean };
  /** The policy of the message that `policySource` names. */
  inherited?: PolicyChoice;
}

/** The earlier message of a task whose policy the caller's next message goes on under. */
export function policySource({ state, turns: [turn], content, sender }: LiveTask, principalId: string): Entry {
  if (isPaused(state) && turn?.route) return entryAt(content, turn.routedBy);
  // A third party's policy is not inherited: it could keep this caller's values for them to read.
  return content.history.findLast(({ role, owner }) => role === 'user' && (owner === principalId || owner === sender))!;
}

/** The request's policy over the environment's, or else the one that the message inherits. */
export function policyFor({ options, environment, inherited }: SkillRequest): PolicyChoice {
  if (options.policy === undefined)
    return inherited && !environment.locked ? caughtUp(inherited, environment) : over(environment);
  if (environment.locked)
    throw invalid("metadata.blotter.policy is refused: this environment's policy is locked. Leave it out.");
  try {
    return over(environment, parsePolicy(options.policy, environment.policy));
  } catch (error) {
    throw error instanceof PolicyError ? invalid(`metadata.blotter.${error.message}`) : error;
  }
}

/** What leaves for another agent is the admin's decision alone. */
export function delegationPolicy({ options, environment }: SkillRequest): PolicyChoice {
  if (options.policy === undefined) return over(environment);
  throw invalid("metadata.blotter.policy is refused for delegate, which always uses the environment's. Leave it out.");
}

/** An answer goes on under the policy that the question was asked under. It may repeat that policy, but not change it. */
export function policyOfQuestion({ options, inherited = {} }: SkillRequest, given: PolicyChoice): PolicyChoice {
  if (options.policy === undefined || isDeepStrictEqual(given.policy, inherited.policy ?? {})) return inherited;
  throw invalid('metadata.blotter.policy cannot be changed by an answer. Leave it out.');
}

/** An inherited policy with the review, terms and patterns that the environment has gained. The rest stays, and so do tokens. */
function caughtUp(inherited: PolicyChoice, { policy: current, policyId }: SkillRequest['environment']): PolicyChoice {
  const { policy = {}, shared } = inherited;
  if (!current || (shared && shared.id === policyId)) return inherited;
  const [always, patterns] = [lacking(policy.always, current.always), lacking(policy.patterns, current.patterns)];
  const gained: Policy = {
    ...(current.review && !policy.review && { review: true }),
    ...(always.length > 0 && { always }),
    ...(patterns.length > 0 && { patterns }),
  };
  if (Object.keys(gained).length === 0) return inherited;
  return {
    policy: mergePolicies(policy, gained),
    shared: shared && { id: shared.id, own: mergePolicies(shared.own ?? {}, gained) },
  };
}

function lacking<Item>(had: Item[] = [], wanted: Item[] = []): Item[] {
  const known = new Set(had.map((item) => JSON.stringify(item)));
  return wanted.filter((item) => !known.has(JSON.stringify(item)));
}

export const over = ({ policy, policyId }: SkillRequest['environment'], own?: Policy): PolicyChoice => ({
  policy: own ? mergePolicies(policy ?? {}, own) : policy,
  shared: policyId === undefined ? undefined : { id: policyId, own },
});

export const ACTIONS = ['token', 'label', 'mask', 'synthesize', 'remove', 'keep'] as const;
export type Action = (typeof ACTIONS)[number];

export interface PolicyPattern {
  /** A built-in type, or a new one such as `EMPLOYEE_ID`. */
  type: string;
  /** RE2 syntax. */
  regex: string;
}

export interface Policy {
  /** For every type that `entities` does not name. Defaults to `token`. */
  action?: Action;
  entities?: Record<string, Action>;
  never?: string[];
  always?: string[];
  patterns?: PolicyPattern[];
  /** The least score that counts as a finding. */
  threshold?: number;
  consistency?: 'context' | 'environment';
  review?: boolean;
  /** What becomes of a text that is mostly in a script that the detector cannot read. Defaults to `refuse`. */
  unreadable?: 'refuse' | 'allow';
}

export function actionFor(policy: Policy, type: string): Action {
  // To keep everything else is no reason to keep the `always` terms.
  const general = type === 'CUSTOM' && policy.action === 'keep' ? undefined : policy.action;
  return policy.entities?.[type] ?? general ?? 'token';
}

/** The lists of `override` add to those of `base`, `entities` merges by type, and review stays on. Other keys replace. */
export function mergePolicies(base: Policy, override: Policy): Policy {
  const merged = { ...base, ...override };
  if (base.never && override.never) merged.never = [...base.never, ...override.never];
  if (base.always && override.always) merged.always = [...base.always, ...override.always];
  if (base.patterns && override.patterns) merged.patterns = [...base.patterns, ...override.patterns];
  if (base.entities && override.entities) merged.entities = { ...base.entities, ...override.entities };
  if (base.review) merged.review = true;
  return merged;
}

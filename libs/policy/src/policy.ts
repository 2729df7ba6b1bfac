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
}

export function actionFor(policy: Policy, type: string): Action {
  // To keep everything else is no reason to keep the `always` terms.
  const general = type === 'CUSTOM' && policy.action === 'keep' ? undefined : policy.action;
  return policy.entities?.[type] ?? general ?? 'token';
}

/** A key of `override` replaces that of `base`, except that `entities` merges type by type. */
export function mergePolicies(base: Policy, override: Policy): Policy {
  const merged = { ...base, ...override };
  if (base.entities && override.entities) merged.entities = { ...base.entities, ...override.entities };
  return merged;
}

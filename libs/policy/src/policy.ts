export const ACTIONS = ['token', 'label', 'mask', 'synthesize', 'generalize', 'remove', 'keep'] as const;
export type Action = (typeof ACTIONS)[number];

export const PRESETS = ['all', 'personal', 'hipaa'] as const;
export type Preset = (typeof PRESETS)[number];

/** The `entities` that each preset starts from. */
const PRESET_ENTITIES: Record<Preset, Readonly<Record<string, Action>>> = {
  all: {},
  personal: { ORGANIZATION: 'keep', LOCATION: 'keep', DATE_TIME: 'keep', URL: 'keep' },
  // Organizations go, since Safe Harbor covers the identifiers of a patient's employer too.
  hipaa: { DATE_TIME: 'generalize', DATE_OF_BIRTH: 'generalize', POSTAL_CODE: 'generalize', AGE: 'generalize' },
};

/** What becomes of a field's whole value. With no action it is that of the type, and with no type the detector's. */
export interface FieldRule {
  type?: string;
  action?: Action;
}

export interface PolicyPattern {
  /** A built-in type, or a new one such as `EMPLOYEE_ID`. */
  type: string;
  /** RE2 syntax. */
  regex: string;
}

export interface Policy {
  /** What the other keys start from. Defaults to `all`. */
  preset?: Preset;
  /** For every type that neither `entities` nor the preset names. Defaults to `token`. */
  action?: Action;
  entities?: Record<string, Action>;
  /** By column heading, key, XML element, or JSON Pointer in which `*` stands for any step. */
  fields?: Record<string, Action | FieldRule>;
  /** The field that says whose record a row or object is. Each subject gets a date shift of its own. */
  subject?: string;
  /** The full names of people whose names stay. */
  keepPeople?: string[];
  never?: string[];
  always?: string[];
  patterns?: PolicyPattern[];
  /** The least score that counts as a finding. */
  threshold?: number;
  consistency?: 'context' | 'environment';
  review?: boolean;
  /** What becomes of a text that is mostly in a script that the detector cannot read. Defaults to `refuse`. */
  unreadable?: 'refuse' | 'allow';
  /** What becomes of the pictures in a file. Defaults to `redact`. */
  pictures?: 'redact' | 'remove';
  /** Makes a picture of every PDF page. */
  rasterize?: boolean;
}

export function actionFor(policy: Policy, type: string): Action {
  // To keep everything else is no reason to keep the `always` terms.
  const general = type === 'CUSTOM' && policy.action === 'keep' ? undefined : policy.action;
  return policy.entities?.[type] ?? PRESET_ENTITIES[policy.preset ?? 'all'][type] ?? general ?? 'token';
}

/** The long form of an entry of `fields`. */
export const fieldRuleOf = (rule: Action | FieldRule): FieldRule =>
  typeof rule === 'string' ? { action: rule } : rule;

/** The lists of `override` add to those of `base`, `entities` and `fields` merge by name, and review stays on. */
export function mergePolicies(base: Policy, override: Policy): Policy {
  const merged = { ...base, ...override };
  if (base.never && override.never) merged.never = [...base.never, ...override.never];
  if (base.always && override.always) merged.always = [...base.always, ...override.always];
  if (base.patterns && override.patterns) merged.patterns = [...base.patterns, ...override.patterns];
  if (base.entities && override.entities) merged.entities = { ...base.entities, ...override.entities };
  if (base.fields && override.fields) merged.fields = { ...base.fields, ...override.fields };
  if (base.review) merged.review = true;
  return merged;
}

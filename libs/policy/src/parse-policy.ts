import { RE2JS } from 're2js';
import { ENTITY_TYPES } from './entity-types';
import { ACTIONS, type Policy } from './policy';
import { FieldRuleSchema, MAX_TERM_LENGTH, PatternSchema, PolicySchema, validationFault } from './schema';

/** Matching costs time in proportion to the compiled size, which repeats such as `(a{50}){50}` multiply. */
const MAX_PATTERN_INSTRUCTIONS = 1000;
const MAX_FIELDS = 1000;

export class PolicyError extends Error {
  constructor(
    /** Such as `policy.entities.PERSON`. */
    readonly field: string,
    cure: string,
  ) {
    super(`${field} ${cure}`);
    this.name = 'PolicyError';
  }
}

/**
 * Checks a policy and returns a copy of it.
 * @param base The policy that this one will be merged over, whose patterns' types it may name.
 */
export function parsePolicy(value: unknown, base: Policy = {}): Policy {
  const policy: Policy = parseObject(value, new PolicySchema(), 'policy');
  policy.patterns?.forEach((pattern, index) => {
    const field = `policy.patterns[${index}]`;
    checkRegex(parseObject(pattern, new PatternSchema(), field).regex ?? '', `${field}.regex`);
  });
  const patterns = [...(base.patterns ?? []), ...(policy.patterns ?? [])];
  const types = [...ENTITY_TYPES, ...patterns.map(({ type }) => type)];
  for (const [type, action] of Object.entries(policy.entities ?? {})) {
    checkType(type, types, `policy.entities.${type}`);
    checkAction(action, `policy.entities.${type}`);
  }
  checkFields(policy.fields ?? {}, types);
  return structuredClone(policy);
}

function parseObject<Schema extends object>(value: unknown, schema: Schema, field: string): Schema {
  const keys = Object.keys(schema);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new PolicyError(field, `must be an object with the keys ${keys.join(', ')}`);
  }
  const unknown = Object.keys(value).find((key) => !keys.includes(key));
  if (unknown !== undefined) throw new PolicyError(`${field}.${unknown}`, `is unknown; use ${keys.join(', ')}`);
  const fault = validationFault(Object.assign(schema, value));
  if (fault) throw new PolicyError(`${field}.${fault.key}`, fault.cure);
  return Object.fromEntries(Object.entries(schema).filter(([, entry]) => entry !== undefined)) as Schema;
}

function checkType(type: string, types: string[], field: string): void {
  if (types.includes(type)) return;
  const similar = types.filter((known) => known.includes(type.toUpperCase().slice(0, 5))).slice(0, 4);
  const cure = similar.length ? `did you mean ${similar.join(' or ')}?` : 'use one such as PERSON or US_SSN.';
  throw new PolicyError(field, `is not a known type; ${cure} Your own types need an entry in policy.patterns`);
}

function checkAction(action: unknown, field: string): void {
  if (!ACTIONS.some((known) => known === action)) throw new PolicyError(field, `must be one of ${ACTIONS.join(', ')}`);
}

function checkFields(fields: Record<string, unknown>, types: string[]): void {
  const rules = Object.entries(fields);
  if (rules.length > MAX_FIELDS) throw new PolicyError('policy.fields', `must have at most ${MAX_FIELDS} entries`);
  for (const [name, rule] of rules) {
    if (!name.trim() || name.length > MAX_TERM_LENGTH) {
      throw new PolicyError('policy.fields', `must have names of 1 to ${MAX_TERM_LENGTH} characters, not blank`);
    }
    const field = `policy.fields.${name}`;
    if (typeof rule === 'string') {
      checkAction(rule, field);
      continue;
    }
    const { type, action } = parseObject(rule, new FieldRuleSchema(), field);
    if (type) checkType(type, types, `${field}.type`);
    else if (!action) throw new PolicyError(field, 'needs a type or an action');
  }
}

export function checkRegex(regex: string, field: string): void {
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(regex);
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    throw new PolicyError(field, `is not RE2 syntax, which has no look-around or back-references (${cause})`);
  }
  if (compiled.programSize() > MAX_PATTERN_INSTRUCTIONS) {
    throw new PolicyError(field, 'is too complex; lower its repeat counts or split it into several patterns');
  }
  if (compiled.matches('')) throw new PolicyError(field, 'matches empty text; make it need a character at least');
}

export { ENTITY_TYPES, type EntityType } from './entity-types';
export { checkRegex, parsePolicy, PolicyError } from './parse-policy';
export {
  ACTIONS,
  actionFor,
  fieldRuleOf,
  mergePolicies,
  PRESETS,
  type Action,
  type FieldRule,
  type Policy,
  type PolicyPattern,
  type Preset,
} from './policy';

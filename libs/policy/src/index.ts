export { ENTITY_TYPES, type EntityType } from './entity-types';
export { parsePolicy, PolicyError } from './parse-policy';
export { ACTIONS, actionFor, mergePolicies, type Action, type Policy, type PolicyPattern } from './policy';

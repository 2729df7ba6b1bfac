export { BUILT_IN, commandFor, SkillCatalog } from './catalog';
export { commandOf, withoutCommand } from './command';
export { answersIn, planMessage, type SkillRequest } from './plan';
export * from './skill';

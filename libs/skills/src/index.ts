export { BUILT_IN, commandFor, SkillCatalog } from './catalog';
export { commandOf, withoutCommand } from './command';
export { answersIn, isShortText, planMessage } from './plan';
export * from './skill';
